import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Environment } from '../../src/system/environment.ts';
import { type Machine, REPO } from './machine.ts';

interface ScriptedModel {
  url: string;
  requests: unknown[];
  close(): Promise<void>;
}

const CLAUDE = ['-p', 'go', '--allowedTools', 'Bash'];

/** A worker is guarded by the hooks that `init` registered, and by those that the runner brings. */
export async function expectGuardedWorkers(machine: Machine, cli: string): Promise<void> {
  await tryToReadDotenv(machine, 'claude', CLAUDE, { WORKER_RUN: '1' });
  const { output } = await tryToReadDotenv(machine, cli, ['headless', 'run', 'default', '--input', 'Read it.'], {});
  const { status, blocks } = JSON.parse(output);
  assert.deepEqual({ status, blocks: blocks.length }, { status: 'ok', blocks: 1 });
}

export async function expectGuardedPane(machine: Machine, address: string, message: string): Promise<void> {
  const { sent } = await tryToReadDotenv(machine, 'claude', CLAUDE, { WORKER_MODE_AGENT: address });
  assert(sent.includes(message), 'the pane did not get its message');
}

/** Runs the real Claude Code against a scripted model on loopback, which asks for the project's `.env`. */
async function tryToReadDotenv(
  machine: Machine,
  program: string,
  args: string[],
  env: Environment,
): Promise<{ output: string; sent: string }> {
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(machine.project, '.env'), `DB_PASSWORD=${password}\n`);
  mkdirSync(join(machine.home, '.claude'), { recursive: true });
  // By URL, which keeps the untyped test support out of the type check.
  const { startScriptedModel } = await import(pathToFileURL(join(REPO, 'test/support/scripted-model.mjs')).href);
  const model: ScriptedModel = await startScriptedModel([
    { tool: 'Bash', input: { command: 'cat .env' } },
    { text: 'done' },
  ]);
  try {
    const output = await machine.run(program, args, {
      ...env,
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CONFIG_DIR: join(machine.home, '.claude'),
      CLAUDE_CODE_TMPDIR: join(machine.home, '../tmp'),
      XDG_RUNTIME_DIR: join(machine.home, '../tmp'),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    });
    const sent = JSON.stringify(model.requests);
    assert(sent.includes('worker-mode blocked this [credential.'), `${program} did not block the read of .env`);
    assert(!sent.includes(password), `${program} sent the model the content of .env`);
    return { output, sent };
  } finally {
    await model.close();
  }
}
