import { expect, test } from 'vitest';
import { workerMode } from '../../src/index.ts';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { REPO, scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';

test.each([
  [{ WORKER_RUN: '1' }, true],
  [{ AGENTIHOOKS_WORKER_RUN: '1' }, true],
  [{ WORKER_RUN: '0', AGENTIHOOKS_WORKER_RUN: '1' }, false],
  [{ WORKER_RUN: '', AGENTIHOOKS_WORKER_RUN: '1' }, false],
  [{ WORKER_RUN: 'true' }, false],
  [{ WORKER_RUN: ' 1' }, false],
  [{ WORKER_RUN_ID: 'run' }, false],
  [{}, false],
])('%j: active is %s', (env, active) => expect(workerMode.active(env)).toBe(active));

test('the CLI and the package agree on the mode', async () => {
  const place = scratch();
  const env = { WORKER_RUN: '1' };
  expect((await place.cli(['mode'])).stdout).toBe('interactive\n');
  expect((await place.cli(['mode'], { env })).stdout).toBe('worker\n');
  for (const name of ['worker-mode', 'worker-mode/flag']) {
    const imported = [
      '--input-type=module',
      '-e',
      `import { workerMode } from '${name}'; console.log(workerMode.active())`,
    ];
    const required = ['-p', `require('${name}').workerMode.active()`];
    for (const args of [imported, required])
      expect((await place.run('node', args, { env, cwd: REPO })).stdout).toBe('true\n');
  }
});

test.each([
  [{ WORKER_RUN: 'yes' }, /WORKER_RUN is "yes", so this session is interactive/],
  [{ WORKER_RUN: '1', CLAUDE_CODE_SESSION_ATTENDED: '1' }, /WORKER_RUN=1 in an attended session/],
  [{ WORKER_RUN: '1', CLAUDE_CODE_SESSION_ATTENDED: '0' }, /^$/],
  [{ WORKER_RUN: '0' }, /^$/],
])('with %j the operator is told %s', async (env, notice) => {
  expect((await session(scratch(), { env }).start()).notice).toMatch(notice);
});

test('the real Claude Code shows that notice to the operator and not to the model', async () => {
  const place = scratch();
  registerEntrypoints(place);
  const run = await runClaude(place, [{ text: 'done' }], { env: { WORKER_RUN: 'true' } });
  expect(JSON.stringify(run.stream)).toContain('Only WORKER_RUN=1 makes a worker run');
  expect(run.sent).not.toContain('Only WORKER_RUN=1');
});
