import { expect, test } from 'vitest';
import { workplace } from '../install/installed.ts';
import { runCodex, scriptedCodex } from '../support/real-codex.ts';

test("a Codex worker gets the brain's notes, its reminders, and the failure of an earlier run", async () => {
  const place = workplace();
  const codex = await scriptedCodex(place);
  Object.assign(place.env, codex.env);
  await place.init(['--harness', 'codex', '--scope', 'user']);
  place.write({
    '~/.worker-mode/brain/db.md': '---\ntitle: Database\n---\nMigrations live in db/steps.',
    '.worker-mode.yaml': 'enforcements:\n  - Keep commits small.\n',
    'check.sh': '[ "$1" = --offline ] || { echo "error: no network"; exit 3; }',
  });
  const run = (...commands) =>
    runCodex(place, codex, [...commands.map((shell) => ({ shell })), { text: 'done' }], {
      env: { WORKER_RUN: '1' },
    });
  const opening = JSON.stringify((await run('sh check.sh', 'sh check.sh --offline')).requests[0]);
  expect(opening).toContain('Migrations live in db/steps.');
  expect(opening).toContain('Standing reminder: Keep commits small.');
  expect((await run('sh check.sh --offline')).sent).toContain('error: no network\\nWorked next: sh check.sh --offline');
});
