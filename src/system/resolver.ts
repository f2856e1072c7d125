import { spawn } from 'node:child_process';
import { isIP } from 'node:net';

const LOOKUP = "require('node:dns').lookup(process.argv[1], () => {})";

/**
 * Waits until the system's resolver has any answer about `host`, or until `signal`. Call it before connecting: Node
 * cannot cancel a lookup, nor exit while one is under way, so a name server that hangs would hold a hook past any
 * timeout. A process of its own can be killed.
 */
export function awaitResolver(host: string, signal: AbortSignal): Promise<void> {
  if (host === 'localhost' || isIP(host.replace(/^\[|\]$/g, ''))) return Promise.resolve();
  // Extra certificates double the time that Node takes to start.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  return new Promise((done) => {
    spawn(process.execPath, ['-e', LOOKUP, '--', host], { env, signal, killSignal: 'SIGKILL', stdio: 'ignore' })
      .on('error', () => done())
      .on('exit', () => done());
  });
}
