import { type Store, StoreError } from '../store/store.ts';
import { quickDigest } from '../system/digest.ts';
import type { Environment } from '../system/environment.ts';
import { MINUTE } from '../text/duration.ts';
import type { HookEvent } from './event.ts';

export interface Arrival {
  /** Names the registration that started this hook: each scope, and the runner, has a file of its own. */
  registration?: string;
  env: Environment;
  store: Store;
  now: number;
}

/**
 * True when another registration of our hooks has taken this very event. The same payload from the same registration
 * is a new event: two Stops of one turn can be identical. Without a store, every hook does its work.
 */
export function isTwin({ payload }: HookEvent, { registration, env, store, now }: Arrival): boolean {
  if (!registration) return false;
  // A managed hook does not get a project's `env`, and must not stand in for one that does.
  const ours = Object.entries(env).filter(([name]) => name.includes('WORKER_'));
  try {
    return !store.get(
      `INSERT INTO arrivals VALUES (@digest, @registration, @now)
       ON CONFLICT DO UPDATE SET registration = @registration, at = @now
       WHERE registration = @registration OR at < @now - ${MINUTE}
       RETURNING 1`,
      { digest: quickDigest(JSON.stringify([payload, ours.sort()])), registration, now },
    );
  } catch (error) {
    if (error instanceof StoreError) return false;
    throw error;
  }
}
