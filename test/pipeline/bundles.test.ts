import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';

const CONFIG = "guards:\n  credential:\n    files: ['vault/*.{dat,bin}']\nenforcements: [Keep the tests green.]\n";

test('the built hooks load each library, with and without a code cache', async () => {
  const place = scratch();
  place.write({
    '~/.worker-mode/config.yaml': CONFIG,
    '~/.worker-mode/brain/note.md': '---\ntitle: Release freeze\n---\nNo releases on Fridays.\n',
    'vault/a.dat': 'x',
  });
  for (let round = 0; round < 3; round++) {
    const pane = session(place, { built: true });
    const start = await pane.start();
    expect(start.notice).toBe('');
    expect(start.context).toMatch(/Keep the tests green.*Release freeze/s);
    expect(await pane.bash('cat vault/*.dat')).toMatchObject({ rules: ['credential.read'], notice: '' });
  }
});

test.each([
  ['git push origin HEAD:main', 'branch.push'],
  ['rm -rf ~/notes', 'destructive.outside'],
  ['terraform -chdir=prod apply', 'production.infrastructure'],
  ['kubectl --context remote delete pod a', 'kubectl.mutation'],
  ['echo > ~/.worker-mode/config.yaml', 'self-protection.config'],
])('the built hooks load the judge of %s', async (command, rule) => {
  const place = scratch();
  place.write({ '~/notes/a.md': 'x' });
  const pane = session(place, { built: true });
  for (let round = 0; round < 2; round++) expect(await pane.bash(command)).toMatchObject({ rules: [rule], notice: '' });
});
