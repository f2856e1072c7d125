import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Environment } from '../../system/environment.ts';
import { VERSION } from '../../system/installation.ts';
import { SECOND } from '../../text/duration.ts';
import type { JsonObject } from '../../text/json.ts';
import { oneLine } from '../../text/printable.ts';
import { parseObject } from '../json-lines.ts';

const PATIENCE = 60 * SECOND;

export interface CodexInvocation {
  /** The path of the `codex` program. */
  program: string;
  cwd: string;
  env: Environment;
  /** `-c`, `--enable` and `--disable` arguments, as the session will get them. */
  args?: readonly string[];
  signal?: AbortSignal;
}

export type AskCodex = <Answer>(method: string, params: JsonObject) => Promise<Answer>;

/** Runs `codex app-server` for as long as `use` asks it questions. It starts no session and calls no model. */
export async function withAppServer<Result>(
  { program, cwd, env, args = [], signal }: CodexInvocation,
  use: (ask: AskCodex) => Promise<Result>,
): Promise<Result> {
  const server = spawn(program, ['app-server', ...args], { cwd, env, signal, timeout: PATIENCE });
  let complaint = '';
  server.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-600);
  });
  server.stdin.on('error', () => {});
  const ended = new Promise<string>((done) => {
    server.on('error', (error) => done(error.message));
    server.on('close', (code, killer) => done(oneLine(complaint, 600) || `it ended with ${killer ?? code}`));
  });

  const waiting = new Map<unknown, (reply: JsonObject) => void>();
  createInterface({ input: server.stdout }).on('line', (line) => {
    const reply = parseObject(line);
    if (reply && !reply.method) waiting.get(reply.id)?.(reply);
  });
  const send = (message: JsonObject): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);

  async function ask<Answer>(method: string, params: JsonObject): Promise<Answer> {
    const id = waiting.size;
    const replied = new Promise<JsonObject>((done) => waiting.set(id, done));
    send({ id, method, params });
    const { result, error } = await Promise.race([
      replied,
      ended.then((message): JsonObject => ({ error: { message } })),
    ]);
    if (error) throw new Error(`codex app-server did not answer ${method}: ${(error as JsonObject).message}`);
    return result as Answer;
  }

  try {
    await ask('initialize', { clientInfo: { name: 'worker-mode', version: VERSION } });
    send({ method: 'initialized' });
    return await use(ask);
  } finally {
    server.stdin.end();
    await ended;
  }
}
