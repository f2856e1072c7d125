import { expect, test } from 'vitest';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { scratch } from '../support/scratch.ts';

test('the real Claude Code shows the operator a flag that means nothing', async () => {
  const place = scratch();
  registerEntrypoints(place);
  const run = await runClaude(place, [{ tool: 'Bash', input: { command: 'echo hi' } }, { text: 'done' }], {
    env: { WORKER_RUN: 'true' },
  });
  expect(run.code).toBe(0);
  expect(JSON.stringify(run.stream)).toContain('Only WORKER_RUN=1 makes a worker run');
  expect(run.sent).not.toContain('Only WORKER_RUN=1');
});
