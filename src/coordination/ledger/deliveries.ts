import type { Store } from '../../store/store.ts';
import { DAY } from '../../text/duration.ts';
import type { TaskKey } from '../swarm/tasks.ts';

/** What follows FROM, for the events that `@address` has not acknowledged. It never reads those that it has. */
export const UNHANDLED_EVENTS = `ledger_deliveries INDEXED BY ledger_unhandled JOIN ledger ON id = event
  WHERE address = @address AND acknowledged IS NULL`;

export function deliver(store: Store, event: number, address: string): void {
  store.run('INSERT OR IGNORE INTO ledger_deliveries (event, address) VALUES (?, ?)', event, address);
}

/** A member that arrives gets the events for everybody that are from the last day, or that nobody has handled. */
export function catchUp(store: Store, address: string, swarm: string, now: number): void {
  store.run(
    `INSERT OR IGNORE INTO ledger_deliveries (event, address)
     SELECT id, @address FROM ledger
     WHERE swarm = @swarm AND audience = 'members' AND withdrawn IS NULL AND sender != @address
       AND (at > @now - ${DAY} OR NOT EXISTS (SELECT 1 FROM ledger_deliveries WHERE event = id AND acknowledged NOT NULL))`,
    { address, swarm, now },
  );
}

/** What was for every member is no longer for one that has left. */
export function dropMemberEvents(store: Store, address: string): void {
  store.run(
    `DELETE FROM ledger_deliveries WHERE address = ? AND acknowledged IS NULL
       AND event IN (SELECT id FROM ledger WHERE audience = 'members')`,
    address,
  );
}

/** What was for a task's holder and is still unhandled follows the claim. */
export function moveHolderEvents(store: Store, { swarm, id }: TaskKey, address: string): void {
  store.run(
    `UPDATE OR REPLACE ledger_deliveries SET address = @address, session = NULL, turn = NULL, holds = 0, passed = NULL
     WHERE acknowledged IS NULL AND address != @address
       AND event IN (SELECT id FROM ledger WHERE swarm = @swarm AND task = @id AND audience = 'holder')`,
    { swarm, id, address },
  );
}

/** How many events each address has not acknowledged. */
export function unhandledCounts(store: Store): Map<string, number> {
  const rows = store.all<{ address: string; count: number }>(
    'SELECT address, count(*) AS count FROM ledger_deliveries WHERE acknowledged IS NULL GROUP BY address',
  );
  return new Map(rows.map(({ address, count }) => [address, count]));
}
