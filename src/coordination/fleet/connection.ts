import type { Redis } from 'ioredis';
import { codeOf, messageOf } from '../../errors.ts';
import { StoreError } from '../../store/store.ts';
import { FleetError, type Server } from './server.ts';

export class FleetTimeout extends FleetError {}

/** One short conversation, given up after `timeout` milliseconds. Throws a FleetError for any fault of the server. */
export async function withRedis<Result>(
  server: Server,
  timeout: number,
  talk: (redis: Redis) => Promise<Result>,
): Promise<Result> {
  const { Redis } = await import('ioredis');
  const redis = new Redis({
    ...server,
    // One attempt, and no round trip that a few commands can do without.
    lazyConnect: true,
    retryStrategy: null,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    disableClientInfo: true,
    protocol: 2,
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  const broken = new Promise<never>((_, reject) => {
    redis.on('error', reject);
    timer = setTimeout(() => reject(new FleetTimeout(`the server did not answer within ${timeout} ms`)), timeout);
  });
  try {
    return await Promise.race([broken, redis.connect().then(() => talk(redis))]);
  } catch (error) {
    throw error instanceof FleetError || error instanceof StoreError ? error : new FleetError(causeOf(error));
  } finally {
    clearTimeout(timer);
    redis.disconnect();
    // A server that hangs would never close its side.
    redis.stream?.destroy();
  }
}

/** Only the code of an error: its text may quote the host, the user, or the arguments of AUTH. */
function causeOf(error: unknown): string {
  const code = codeOf(error);
  if (code && /CERT|TLS|SSL|SIGNATURE/.test(code)) return `the TLS handshake failed (${code})`;
  if (code) return `the server cannot be reached (${code})`;
  const message = messageOf(error);
  const reply = error instanceof Error && error.name === 'ReplyError' && /^[A-Z]{2,20}\b/.exec(message)?.[0];
  if (reply === 'NOAUTH') return 'the server wants a password, and the URL has none';
  if (reply === 'WRONGPASS') return 'the server refused the user or the password';
  if (reply && message.includes('DB index')) return 'the server has no database of that number';
  if (reply) return `the server refused a command (${reply})`;
  return 'the connection closed, or what answered is not Redis';
}
