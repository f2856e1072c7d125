import { expect, test } from 'vitest';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { scratch } from '../support/scratch.ts';
import { generate } from '../support/tokens.ts';

const WORKER = { env: { WORKER_RUN: '1' } };
const bash = (command) => ({ tool: 'Bash', input: { command } });

const toolResults = ({ requests }) =>
  requests
    .at(-1)
    .messages.flatMap((message) => message.content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => block.content);

test('a worker gets long output trimmed with its last error kept, also past what the harness hands over', async () => {
  const place = scratch();
  const token = generate('ghp_{{alnum:36}}');
  registerEntrypoints(place);
  place.write({
    'build.sh': `seq 1 $1; echo "error: the last of $1 with ${token}"; seq -f 'after %g' 1 900`,
  });
  const run = await runClaude(place, [bash('sh build.sh 3000'), bash('sh build.sh 90000'), { text: 'done' }], WORKER);
  const results = toolResults(run);
  expect(results).toHaveLength(2);
  for (const [index, count] of [3000, 90000].entries()) {
    expect(results[index].length).toBeLessThanOrEqual(8000);
    expect(results[index]).toMatch(
      new RegExp(`^1\n2\n.*error: the last of ${count} .*after 900\n.*full text is in`, 's'),
    );
  }
  expect(run.sent).not.toContain(token);
});

test("a worker gets the brain's notes, its reminders, and the failure of an earlier run", async () => {
  const place = scratch();
  registerEntrypoints(place);
  place.write({
    '~/.worker-mode/brain/db.md': '---\ntitle: Database\n---\nMigrations live in db/steps.',
    '.worker-mode.yaml': 'enforcements:\n  - Keep commits small.\n',
    'check.sh': '[ "$1" = --offline ] || { echo "error: no network"; exit 3; }',
  });
  const first = await runClaude(place, [bash('sh check.sh'), bash('sh check.sh --offline'), { text: 'done' }], WORKER);
  const opening = JSON.stringify(first.requests[0]);
  expect(opening).toContain('Migrations live in db/steps.');
  expect(opening).toContain('Standing reminder: Keep commits small.');

  const second = await runClaude(place, [bash('sh check.sh --offline'), { text: 'done' }], WORKER);
  expect(second.sent).toContain('error: no network\\nWorked next: sh check.sh --offline');
});
