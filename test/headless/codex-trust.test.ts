import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listHooks, saveHookTrust } from '../../src/harness/codex/trust.ts';
import { CODEX, runCodex, scriptedCodex } from '../support/real-codex.ts';
import { scratch } from '../support/scratch.ts';

test('saved trust makes the real Codex run the chosen hook and no other', async () => {
  const place = scratch();
  const scripted = await scriptedCodex(place, [], { config: '# my note' });
  const hooks = ['touch ours', 'touch theirs'].map((command) => ({ type: 'command', command }));
  place.write({ '~/.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }) });
  const invocation = { program: CODEX, cwd: place.project, env: { ...place.env, ...scripted.env } };

  await saveHookTrust(invocation, (hook) => hook.command === 'touch ours');

  expect((await listHooks(invocation)).hooks.map((hook) => hook.trustStatus)).toEqual(['trusted', 'untrusted']);
  expect(readFileSync(join(place.home, '.codex/config.toml'), 'utf8')).toContain('# my note');
  expect((await runCodex(place, scripted, [{ text: 'done' }])).code).toBe(0);
  expect(['ours', 'theirs'].map((name) => existsSync(join(place.project, name)))).toEqual([true, false]);
});

test('a Codex that cannot list hooks gives its own complaint', async () => {
  const place = scratch();
  const { env } = await scriptedCodex(place);
  const invocation = { program: CODEX, cwd: place.project, env: { ...place.env, ...env }, args: ['--no-such-flag'] };
  await expect(listHooks(invocation)).rejects.toThrow(/--no-such-flag/);
});
