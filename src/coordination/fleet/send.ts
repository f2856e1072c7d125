import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Config } from '../../config/schema.ts';
import type { Store } from '../../store/store.ts';
import { SECOND } from '../../text/duration.ts';
import { storable } from '../body.ts';
import { type Broadcast, type NewBroadcast, publishBroadcast } from '../broadcasts/broadcasts.ts';
import { withRedis } from './connection.ts';
import { originOf, toFields } from './message.ts';
import { FleetError, parseServer } from './server.ts';
import { append, trim } from './stream.ts';

const PATIENCE = 5 * SECOND;

/** Publishes to every machine of the fleet, this one included. When the server does not take it, nothing is stored. */
export async function sendToFleet(
  store: Store,
  { url, timeoutMs }: Config['fleet'],
  draft: NewBroadcast & { expires: number },
  now: number,
): Promise<Broadcast> {
  if (!url) throw new Error('No fleet is configured. Set fleet.url in the config, or WORKER_MODE_FLEET_URL.');
  const id = randomUUID();
  const travelling = { ...draft, from: `${draft.from}@${hostname()}`, body: storable(draft.body, 'broadcast') };
  let begun = false;
  try {
    await withRedis(parseServer(url), Math.max(PATIENCE, timeoutMs), async (redis) => {
      // First, since the stream grows nowhere else, and this frees room on a server that is full.
      await trim(redis, now);
      begun = true;
      await append(redis, toFields(id, travelling, draft.expires - now));
    });
  } catch (error) {
    if (!(error instanceof FleetError)) throw error;
    const outcome = begun ? 'may not have been sent' : 'was not sent';
    throw new Error(`The broadcast ${outcome}, as the fleet is out of use: ${error.message}.`);
  }
  return publishBroadcast(store, { ...draft, origin: originOf(id) }, now);
}
