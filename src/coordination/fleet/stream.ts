import type { Redis } from 'ioredis';
import { messageOf } from '../../errors.ts';
import { DAY } from '../../text/duration.ts';

/** The braces keep both keys in one slot, on a server that has slots. */
const STREAM = '{worker-mode}:broadcasts';
/** When each seat last read. A seat is one store, and has a consumer group of its own. */
const SEATS = '{worker-mode}:seats';
const DEAD_AFTER = 7 * DAY;
export const BATCH = 100;

export interface Entry {
  id: string;
  /** Empty for an entry that was trimmed before it was acknowledged. */
  fields: Record<string, string | undefined>;
  /** Milliseconds that it has lived and still lives, by the server's clock: machines need not agree on the time. */
  age: number;
  left: number;
}

type RawEntry = [id: string, fields: string[] | null];

export async function append(redis: Redis, fields: Record<string, string>): Promise<void> {
  await redis.xadd(STREAM, '*', ...Object.entries(fields).flat());
}

/** What a seat has not acknowledged, oldest first, in one round trip. */
export async function unacknowledged(redis: Redis, seat: string, now: number): Promise<Entry[]> {
  const read = (from: string): Promise<unknown> =>
    redis.xreadgroup('GROUP', seat, seat, 'COUNT', BATCH, 'STREAMS', STREAM, from);
  const [time, , , , pending] = await Promise.all([
    serverTime(redis),
    redis.zadd(SEATS, now, seat),
    // Every time, since a restart or a trim may have taken the group. A new one reads from the start.
    redis.xgroup('CREATE', STREAM, seat, '0', 'MKSTREAM').catch((error: unknown) => {
      if (!messageOf(error).startsWith('BUSYGROUP')) throw error;
    }),
    // The first read makes new entries pending. The second has them, with any that a hook read and never committed.
    read('>'),
    read('0'),
  ]);
  return ((pending as [string, RawEntry[]][] | null)?.[0]?.[1] ?? []).map((raw) => toEntry(raw, time));
}

export async function acknowledge(redis: Redis, seat: string, entries: readonly Entry[]): Promise<void> {
  await redis.xack(STREAM, seat, ...entries.map((entry) => entry.id));
}

/** Drops expired entries and dead seats. A seat that comes back reads again what has not expired, and loses nothing. */
export async function trim(redis: Redis, now: number): Promise<void> {
  const [time, dead] = await Promise.all([serverTime(redis), redis.zrangebyscore(SEATS, 0, now - DEAD_AFTER)]);
  if (dead.length > 0) {
    if (await redis.exists(STREAM)) await Promise.all(dead.map((seat) => redis.xgroup('DESTROY', STREAM, seat)));
    await redis.zrem(SEATS, ...dead);
  }
  for (let from = '-'; ; ) {
    const page = (await redis.xrange(STREAM, from, '+', 'COUNT', BATCH)).map((raw) => toEntry(raw, time));
    const expired = page.filter((entry) => entry.left <= 0).map((entry) => entry.id);
    if (expired.length > 0) await redis.xdel(STREAM, ...expired);
    if (page.length < BATCH) return;
    from = `(${page.at(-1)?.id}`;
  }
}

export async function inspect(redis: Redis): Promise<{ entries: number; seats: number }> {
  const [entries, seats] = await Promise.all([
    redis.xlen(STREAM),
    redis.zcard(SEATS),
    redis.time(),
    // A write that changes nothing: a replica, or a user who may only read, would pass the rest and fail every pane.
    redis.xack(STREAM, 'doctor', '0-0'),
  ]);
  return { entries, seats };
}

async function serverTime(redis: Redis): Promise<number> {
  const [seconds, microseconds] = await redis.time();
  return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
}

function toEntry([id, list]: RawEntry, time: number): Entry {
  const fields = Object.fromEntries(
    (list ?? []).flatMap((name, index, all) => (index % 2 === 0 ? [[name, all[index + 1]]] : [])),
  );
  // An entry's id starts with the time at which the server took it. One with no lifetime is not ours, and gets a day.
  const lifetime = /^\d{1,13}$/.test(fields.ttl ?? '') ? Number(fields.ttl) : DAY;
  const age = Math.max(time - Number.parseInt(id, 10), 0);
  return { id, fields, age, left: lifetime - age };
}
