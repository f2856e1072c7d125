import type { Store } from '../../store/store.ts';

export interface Wait {
  reason: string;
  until: number;
}

export const LONGEST_REASON = 500;

/** An address has one wait: a new one replaces it. */
export function declareWait(store: Store, address: string, { reason, until }: Wait): void {
  store.run('REPLACE INTO waits VALUES (?, ?, ?)', address, reason, until);
}

export function waitOf(store: Store, address: string, now: number): Wait | undefined {
  return store.get<Wait>('SELECT reason, until FROM waits WHERE address = ? AND until > ?', address, now);
}

export function endWait(store: Store, address: string): void {
  store.run('DELETE FROM waits WHERE address = ?', address);
}
