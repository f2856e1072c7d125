import type { Config } from '../../config/schema.ts';
import { SECOND } from '../../text/duration.ts';
import { withRedis } from './connection.ts';
import { FleetError, parseServer } from './server.ts';
import { countFleet } from './stream.ts';

const PATIENCE = 3 * SECOND;

export interface FleetCheck {
  status: 'ok' | 'warn' | 'fail';
  /** Neither text holds any part of the URL. */
  detail: string;
  fix?: string;
}

/** Tries the connection without taking a seat. Undefined when no fleet is configured. */
export async function checkFleet({
  url,
  timeoutMs = 350,
}: Config['fleet'] & { timeoutMs?: number }): Promise<FleetCheck | undefined> {
  if (!url) return undefined;
  try {
    const server = parseServer(url);
    await import('ioredis');
    const started = performance.now();
    const { entries, seats } = await withRedis(server, Math.max(PATIENCE, timeoutMs), countFleet);
    const took = Math.round(performance.now() - started);
    const detail = `the server answered in ${took} ms (seats: ${seats}, broadcasts: ${entries})`;
    if (took <= timeoutMs) return { status: 'ok', detail };
    return { status: 'warn', detail: `${detail}, and a hook waits ${timeoutMs} ms`, fix: 'Raise fleet.timeoutMs.' };
  } catch (error) {
    if (!(error instanceof FleetError)) throw error;
    const fix = 'Check the server, and fleet.url or WORKER_MODE_FLEET_URL.';
    return { status: 'fail', detail: error.message, fix };
  }
}
