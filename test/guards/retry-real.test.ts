import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { runCodex, scriptedCodex } from '../support/real-codex.ts';
import { scratch } from '../support/scratch.ts';

const WORKER = { env: { WORKER_RUN: '1' } };
const COMMAND = 'echo ran >> runs.log; echo "$(date +%T) pid $$: no database"; exit 1';
const failing = { tool: 'Bash', input: { command: COMMAND } };

const runs = (place) => readFileSync(join(place.project, 'runs.log'), 'utf8').trim().split('\n').length;
/** How many calls the model had made when it first read the text. */
const firstWith = ({ requests }, text) => requests.findIndex((request) => JSON.stringify(request).includes(text));

function withHooks(settings = '{}') {
  const place = scratch();
  registerEntrypoints(place);
  place.write({ '~/.worker-mode/config.yaml': `guards:\n  retry: ${settings}\n` });
  return place;
}

test('a Claude Code worker is advised, then blocked, and its turn is stopped', async () => {
  const place = withHooks();
  const run = await runClaude(place, Array(20).fill(failing), WORKER);
  expect(firstWith(run, 'has failed 3 times')).toBe(3);
  expect(firstWith(run, '[retry.failing]')).toBe(6);
  expect(runs(place)).toBe(5);
  expect(run.requests).toHaveLength(15);
  expect(run.stream.at(-1).terminal_reason).toBe('hook_stopped');
});

test('Claude Code stops a subagent alone, and its parent may make the same call', async () => {
  const place = withHooks('{ blockAfter: 1, stopAfter: 1 }');
  const delegate = { tool: 'Agent', input: { description: 'try', prompt: 'SUBTASK', run_in_background: false } };
  const steps = [...Array(5).fill({ ...failing, when: 'SUBTASK' }), delegate, failing, { text: 'done' }];
  const run = await runClaude(place, steps, WORKER);
  expect(runs(place)).toBe(2);
  expect(run.requests).toHaveLength(5);
  expect(run.stream.at(-1)).toMatchObject({ terminal_reason: 'completed', result: 'done' });
});

test('a Codex worker is advised, and stays blocked until a patch changes something', async () => {
  const place = scratch();
  const codex = await scriptedCodex(place);
  expect((await place.cli(['init', '--harness', 'codex', '--scope', 'user'], { env: codex.env })).code).toBe(0);
  place.write({ '~/.worker-mode/config.yaml': 'guards:\n  retry: { stopAfter: 1 }\n' });
  const patch = '*** Begin Patch\n*** Add File: fix.txt\n+fix\n*** End Patch\n';
  const steps = [...Array(7).fill({ shell: COMMAND }), { patch }, { shell: COMMAND }, { text: 'done' }];
  const run = await runCodex(place, codex, steps, WORKER);
  expect(firstWith(run, 'has failed 3 times')).toBe(3);
  expect(firstWith(run, '[retry.failing]')).toBe(6);
  expect(runs(place)).toBe(6);
  expect(run.requests).toHaveLength(10);
  expect(run.sent).not.toContain('turn is stopped');
});
