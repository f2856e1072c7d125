import type { EventName } from '../../pipeline/event.ts';
import type { PaneContext } from '../../pipeline/feature.ts';
import { HEADINGS } from '../../text/fence.ts';
import { confirmMessage, IS_OPEN } from './messages.ts';
import { type Evidence, weighShowings } from './transcript.ts';

interface Delivery {
  id: number;
  showings: number;
  turn: string | null;
  shownOn: EventName;
  at: number;
  offset: number;
}

/** Should the transcript's format change, every message would look dropped. After this many showings Stop decides. */
const MOST_SHOWINGS = 3;

export function openingOf(id: number): string {
  return `${HEADINGS.inbox} message ${id} from`;
}

/** At a Stop or a prompt: confirms what the model was sent, and makes pending again what it was not. */
export function settleDeliveries(context: PaneContext): void {
  const { store, seat, event, now } = context;
  const deliveries = store
    .all<Delivery>(
      `SELECT id, showings, turn, shown_on AS shownOn, changed AS at, transcript_size AS offset
       FROM messages WHERE recipient = ? AND ${IS_OPEN} AND session = ?`,
      seat.address,
      seat.key,
    )
    .filter((delivery) => !isSameEvent(context, delivery));
  if (deliveries.length === 0) return;

  const showings = deliveries.map(({ id, at, offset }) => ({ opening: openingOf(id), at, offset }));
  const evidence = weighShowings(event, showings);
  store.transaction(() => {
    for (const [index, delivery] of deliveries.entries()) {
      const state = stateGiven(evidence[index] ?? 'unknown', delivery, event.name);
      if (state === 'confirmed') confirmMessage(store, delivery.id, now);
      if (state === 'pending') {
        store.run(
          "UPDATE messages SET state = 'pending', session = NULL WHERE id = ? AND state = 'delivered' AND showings = ?",
          [delivery.id, delivery.showings],
        );
      }
    }
  });
}

/** With two registrations, the event that showed a message arrives again before the model has seen anything. */
function isSameEvent({ event }: PaneContext, { shownOn, turn }: Delivery): boolean {
  return shownOn === event.name && turn === event.turnId && event.payload.stop_hook_active !== true;
}

function stateGiven(
  evidence: Evidence,
  { showings }: Delivery,
  event: EventName,
): 'pending' | 'delivered' | 'confirmed' {
  if (evidence === 'sent') return 'confirmed';
  // A Stop follows an answer to everything shown before it, even when the transcript does not have that answer yet.
  if (event === 'Stop') return evidence === 'dropped' && showings < MOST_SHOWINGS ? 'pending' : 'confirmed';
  // A prompt with no Stop before it: the turn was interrupted, failed, or was blocked by somebody else's hook.
  return evidence === 'unknown' ? 'delivered' : 'pending';
}
