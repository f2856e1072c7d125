import type { CoordinationFeature, Note, Outcome, PaneContext } from '../../pipeline/feature.ts';
import { quickDigest } from '../../system/digest.ts';
import { cliCommand } from '../../system/installation.ts';
import { defuse, fence, HEADINGS } from '../../text/fence.ts';
import { oneLine } from '../../text/printable.ts';
import { withAdvice } from '../body.ts';
import { countHold, MOST_HOLDS } from '../stop-holds.ts';
import { type LedgerEvent, recordInLedger } from './events.ts';

type Unhandled = Pick<LedgerEvent, 'id' | 'swarm' | 'from' | 'task' | 'body'> & { showings: number; holds: number };

const BATCH = 64;
const QUOTED_AT_STOP = 5;
const UNHANDLED = 'address = @address AND acknowledged IS NULL';
const UNSEEN = 'session IS NOT @session';

const showUnseen = (context: PaneContext): Outcome => show(context, UNSEEN);

/** An event shows in full once in a session, and again at each start and prompt until it is acknowledged. */
export const ledger: CoordinationFeature = {
  id: 'ledger',
  on: {
    SessionStart: (context) => show(context, 'true'),
    UserPromptSubmit: (context) => show(context, `(${UNSEEN} OR turn IS NULL OR turn IS NOT @turn)`),
    PreToolUse: showUnseen,
    PostToolUse: showUnseen,
    PostToolUseFailure: showUnseen,
    Stop(context) {
      const holding = select(context, `holds < ${MOST_HOLDS}`, -1);
      if (holding.length === 0) return letPass(context);
      return { notes: [hold(context, holding), ...(showUnseen(context).notes ?? [])] };
    },
  },
};

function select({ store, seat, event }: PaneContext, condition: string, limit: number): Unhandled[] {
  return store.all<Unhandled>(
    `SELECT id, swarm, sender AS "from", task, body, showings, holds
     FROM ledger_deliveries INDEXED BY ledger_unhandled JOIN ledger ON id = event
     WHERE ${UNHANDLED} AND ${condition} ORDER BY event LIMIT ${limit}`,
    { address: seat.address, session: seat.key, turn: event.turnId },
  );
}

function show(context: PaneContext, condition: string): Outcome {
  const { store, seat, env, event } = context;
  const notes = select(context, condition, BATCH).map(({ id, swarm, from, task, body, showings }): Note => {
    const about = defuse(`from ${from}, in the swarm ${swarm}${task ? `, on task ${task}` : ''}`);
    const advice = `Act on it, then run: ${cliCommand(env)} ledger ack ${id}`;
    return {
      priority: 'ledger',
      text: withAdvice(`${HEADINGS.ledger} event ${id} ${about}\n${fence(from, body)}`, advice),
      key: `ledger ${id} ${seat.address} ${showings}`,
      shown(): void {
        store.run(
          'UPDATE ledger_deliveries SET showings = showings + 1, session = ?, turn = ? WHERE event = ? AND address = ?',
          [seat.key, event.turnId, id, seat.address],
        );
      },
    };
  });
  return { notes };
}

/** One short note for all of them, so that each hold counts for every event however long they are. */
function hold(context: PaneContext, events: Unhandled[]): Note {
  const { store, seat, env, event } = context;
  const quoted = events
    .slice(0, QUOTED_AT_STOP)
    .map(({ id, from, body }) => `Event ${id}:\n${fence(from, oneLine(body, 200))}`);
  const count = events.length === 1 ? '1 event is' : `${events.length} events are`;
  const advice = `Act on each before you stop, then run: ${cliCommand(env)} ledger ack ${idsOf(events).join(' ')}`;
  const last = events.at(-1);
  return {
    priority: 'ledger',
    text: [`${HEADINGS.ledger}: ${count} unhandled.`, ...quoted, advice].join('\n'),
    key: `hold ${seat.key} ${seat.holds} ${event.turnId} ${quickDigest(events.map(({ id, holds }) => `${id} ${holds}`).join())}`,
    shown(): void {
      const update = `UPDATE ledger_deliveries SET holds = holds + 1 WHERE ${UNHANDLED} AND event <= @last`;
      store.run(update, { address: seat.address, last: last?.id });
      countHold(context);
    },
  };
}

function letPass(context: PaneContext): Outcome | undefined {
  const { store, seat, now } = context;
  const unrecorded = (): Unhandled[] => select(context, `holds >= ${MOST_HOLDS} AND passed IS NULL`, -1);
  if (unrecorded().length === 0) return undefined;
  return store.transaction(() => {
    const events = unrecorded();
    const notices = [...new Set(events.map(({ swarm }) => swarm))].map((swarm) => {
      const ids = idsOf(events.filter((event) => event.swarm === swarm)).join(', ');
      const record = `${seat.address} was let stop after ${MOST_HOLDS} holds, with these events unhandled: ${ids}.`;
      recordInLedger(store, swarm, record, now);
      return record;
    });
    const update = `UPDATE ledger_deliveries SET passed = @now WHERE ${UNHANDLED} AND holds >= ${MOST_HOLDS}`;
    store.run(update, { address: seat.address, now });
    return { notices };
  });
}

function idsOf(events: readonly Unhandled[]): number[] {
  return events.slice(0, BATCH).map(({ id }) => id);
}
