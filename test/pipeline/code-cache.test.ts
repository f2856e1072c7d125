import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPO, scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 5000)],
  ['empty', () => ''],
  ['all zeros', (bytes) => Buffer.alloc(bytes.length)],
  ['damaged in the middle', (bytes) => Buffer.from(bytes).fill(0xff, 4000, 9000)],
])('a cache that is %s is replaced', async (_, damage) => {
  const place = scratch();
  const pane = session(place, { built: true });
  await pane.bash('ls');
  const folder = join(place.stateHome, 'cache');
  const damaged = readdirSync(folder).map((name) => [
    join(folder, name),
    Buffer.from(damage(readFileSync(join(folder, name)))),
  ]);
  for (const [file, bytes] of damaged) writeFileSync(file, bytes);
  expect(await pane.bash('echo "')).toMatchObject({ rules: ['shell.syntax'], notice: '' });
  expect(damaged.filter(([file, bytes]) => readFileSync(file).equals(bytes))).toEqual([]);
  expect((await pane.bash('ls')).code).toBe(0);
});

test('a cache folder that cannot be written changes no verdict', async () => {
  const place = scratch();
  place.write({ '~/.worker-mode/cache': 'a file in its place' });
  expect((await session(place, { built: true }).bash('echo "')).rules).toEqual(['shell.syntax']);
});

test('a changed bundle of the same length does not run from the old cache, and nothing is written beside it', async () => {
  const place = scratch();
  const dist = join(place.root, 'copy/dist');
  cpSync(join(REPO, 'dist'), dist, { recursive: true });
  const files = readdirSync(dist, { recursive: true });
  const run = async () => (await place.run('node', [join(dist, 'hooks/PreToolUse.cjs')], { input: '[]' })).stderr;
  expect(await run()).toContain('not a JSON object');
  const bundle = join(dist, 'pipeline.cjs');
  writeFileSync(
    bundle,
    readFileSync(bundle, 'utf8').replace('payload is not a JSON object', 'payload is not a JSON OBJECT'),
  );
  expect(await run()).toContain('not a JSON OBJECT');
  expect(readdirSync(dist, { recursive: true })).toEqual(files);
});
