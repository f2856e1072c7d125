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
