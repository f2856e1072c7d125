import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runClaude } from '../support/real-cli.ts';
import { generate } from '../support/tokens.ts';
import { AWKWARD, workplace } from './installed.ts';

const PASSWORD = generate('{{alnum:24}}');

test.each([
  ['project', ''],
  ['local', ''],
  ['local', 'src'],
  ['user', 'src'],
  ['managed', 'src'],
])('the real Claude Code fires the hooks of the %s scope in ./%s', async (scope, folder) => {
  const place = workplace({ project: AWKWARD });
  place.env.WORKER_MODE_HOME = join(place.home, `state of ${AWKWARD}`);
  place.write({ [join(folder, '.env')]: `DB_PASSWORD=${PASSWORD}\n` });
  await place.init(['--scope', scope]);
  await place.cli(['msg', 'send', 'builder', 'Review the login fix.', '--create']);

  // The managed folder is a stand-in, so its file is handed over as an option.
  const args = scope === 'managed' ? ['--settings', join(place.root, 'managed/managed-settings.json')] : [];
  const cwd = join(place.project, folder);
  const there = { ...place, run: (program, words, options) => place.run(program, words, { ...options, cwd }) };
  const steps = [{ tool: 'Bash', input: { command: 'cat .env' } }, { text: 'done' }];
  const { sent } = await runClaude(there, steps, { env: { WORKER_MODE_AGENT: 'builder' }, args });

  expect(sent).toContain('Review the login fix.');
  expect(sent).toContain('worker-mode blocked this [credential.');
  expect(sent).not.toContain(PASSWORD);
});
