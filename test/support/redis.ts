import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { findOnPath } from '../../src/system/installation.ts';

const PROGRAM = findOnPath('redis-server', process.env);

/** True when the tests that need a server are to be skipped. In CI they run all the same, and fail. */
export function lacksRedis() {
  if (PROGRAM || process.env.CI) return false;
  process.stderr.write('redis-server is not installed: the fleet tests that need it are skipped.\n');
  return true;
}

/** Listens on loopback for this test, and counts its connections. With no `onConnection` it never answers. */
export async function listener(onConnection = () => {}) {
  const sockets = [];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.push(socket.on('error', () => {}));
    onConnection(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    return new Promise((closed) => server.close(closed));
  };
  onTestFinished(close);
  return { port: server.address().port, sockets, close };
}

/** A real redis-server on loopback for this test. `options` gives more of its arguments, for a port. */
export async function startRedis(options = (port) => ['--port', port]) {
  if (!PROGRAM) throw new Error('redis-server is not installed, and CI is set');
  const folder = mkdtempSync(join(tmpdir(), 'worker-mode-redis-'));
  const probe = await listener();
  await probe.close();
  const { port } = probe;
  let child: ChildProcess;
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      const args = ['--bind', '127.0.0.1', '--dir', folder, '--save', '', ...options(String(port))];
      child = spawn(PROGRAM, args, { stdio: ['ignore', 'pipe', 'inherit'] });
      let log = '';
      await new Promise((ready, failed) => {
        child.on('error', failed).on('exit', () => failed(new Error(`redis-server stopped:\n${log}`)));
        child.stdout.on('data', (chunk) => {
          log += chunk;
          if (log.includes('Ready to accept connections')) ready();
        });
      });
    },
    /** Its data is lost, unless SAVE was called. */
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
    async call(...command) {
      const client = new Redis(redis.url, { protocol: 2 });
      return client.call(...command).finally(() => client.disconnect());
    },
  };
  onTestFinished(async () => {
    await redis.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  await redis.start();
  return redis;
}
