import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/scratch.ts';
import { AWKWARD, workplace } from './installed.ts';

// What `npm start` runs after its build, in the folder and with the variable that npm gives it.
const start = (place, args) =>
  place.run('node', ['--import', 'tsx', 'scripts/start.ts', ...args], { cwd: REPO, env: { INIT_CWD: place.home } });

test('sets up a project named relative to where npm was called', async () => {
  const place = workplace({ project: AWKWARD });
  expect(await start(place, [AWKWARD])).toMatchObject({ code: 0, stdout: expect.stringContaining('0 errors') });
  expect(existsSync(join(place.project, '.claude/settings.json'))).toBe(true);
  expect(await start(place, ['missing'])).toMatchObject({ code: 2, stderr: expect.stringContaining('not a folder') });
});

test('alone, it shows a pane and a worker side by side, and leaves nothing behind', async () => {
  const place = workplace();
  const { code, stdout } = await start(place, []);
  const column = (at) => stdout.split('\n').map((line) => line.split(' |')[at] ?? '');
  const [pane, worker] = [column(1).join(''), column(2).join('')];

  expect(code).toBe(0);
  expect(pane).toMatch(/BROADCAST.*staging database.*INBOX.*login fix.*\[credential\..*\[secret\./);
  expect(worker).toMatch(/\[credential\..*\[secret\./);
  expect(worker).not.toMatch(/INBOX|BROADCAST/);
  expect(existsSync(place.stateHome)).toBe(false);
  expect(readdirSync(place.env.TMPDIR).filter((name) => name.startsWith('worker-mode'))).toEqual([]);
});
