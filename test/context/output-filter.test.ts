import { readdirSync, readFileSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errorPosition } from '../../src/context/output/errors.ts';
import { trim } from '../../src/context/output/trim.ts';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { generate } from '../support/tokens.ts';

const lines = (count, make = (number) => `step ${number} is done`) =>
  Array.from({ length: count }, (_, index) => make(index + 1)).join('\n');
const LONG = lines(1000);
const ran = (place, command, stdout, fields = {}, options = {}) =>
  session(place, options).post('Bash', { command }, { stdout, stderr: '', interrupted: false, ...fields });
const savedFile = ({ stdout }) => /The full text is in (.+)\]$/.exec(stdout)[1];

test.each([{}, { WORKER_RUN: '1' }])('long output keeps its head, errors and tail, and is saved: %o', async (env) => {
  const token = generate('ghp_{{alnum:36}}');
  const text = LONG.replace('step 500 is done', 'TypeError: x is undefined\n    at run (a.js:3)').replace('700', token);
  const { output, code } = await ran(scratch(), 'make', text, {}, { env });
  expect(code).toBe(0);
  expect(output).toMatchObject({ stderr: '', interrupted: false });
  expect(output.stdout.length).toBeLessThanOrEqual(8000);
  expect(output.stdout).toMatch(
    /^step 1 is.*-499 omitted …\]\nTypeError: x is undefined\n {4}at run .*step 1000 is done\n/s,
  );
  const file = savedFile(output);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8').replace(/\[REDACTED.*?\]/, token)).toBe(text);
  expect(readFileSync(file, 'utf8')).not.toContain(token);
});

test('a secret that colour codes split is neither shown nor saved', async () => {
  const tail = generate('{{alnum:36}}');
  const { output } = await ran(scratch(), 'make', `${LONG}\n\u001b[31mghp_\u001b[0m${tail}`);
  for (const text of [output.stdout, readFileSync(savedFile(output), 'utf8')]) {
    expect(text).toContain('[REDACTED');
    expect(text).not.toContain(tail);
  }
});

test('the guards let the agent read the saved file', async () => {
  const place = scratch();
  const file = savedFile((await ran(place, 'make', LONG)).output);
  const agent = session(place);
  const reads = [agent.pre('Read', { file_path: file }), agent.bash(`grep -n 500 ${file}; sed -n 5,9p ${file}`)];
  expect((await Promise.all(reads)).map(({ code }) => code)).toEqual([0, 0]);
});

test('the limit is 8,000 characters, and can be changed or turned off', async () => {
  const place = scratch();
  expect((await ran(place, 'make', LONG.slice(0, 8000))).output).toBeUndefined();
  expect((await ran(place, 'make', LONG.slice(0, 8001))).output).toBeDefined();
  place.write({ '~/.worker-mode/config.yaml': 'outputFilter: { maxCharacters: 2000 }' });
  expect((await ran(place, 'make', LONG)).output.stdout.length).toBeLessThanOrEqual(2000);
  place.write({ '~/.worker-mode/config.yaml': 'outputFilter: { enabled: false }' });
  expect((await ran(place, 'make', LONG)).output).toBeUndefined();
});

test('repeats, progress bars and colours are collapsed', () => {
  const bars = lines(100, (number) => `[${'='.repeat(number / 10).padEnd(10)}] ${number}%`);
  const text = `${lines(900, () => 'waiting')}\n${bars}\n1%\r50%\r\u001b[32m100%\u001b[0m\r\nend`;
  expect(trim(text, 8000)).toBe(
    'waiting [repeated 900 times]\n[==========] 100% [last of 100 progress lines]\n100%\nend',
  );
});

test('of too many errors, the first and the last stay, and the others are counted', () => {
  const text = trim(`${LONG}\n${lines(2000, (number) => `a.ts(${number},1): error TS2304`)}\n${LONG}`, 8000);
  for (const part of ['a.ts(1,1)', 'a.ts(2000,1)', 'with errors …]']) expect(text).toContain(part);
});

test('an error in the middle of one huge line stays', () => {
  expect(trim(`${'x '.repeat(50_000)}fatal: out of memory ${'y '.repeat(50_000)}`, 8000)).toContain('out of memory');
});

test('whatever the output, the result fits and holds the last error', () => {
  const line = fc.oneof(
    fc.string({ maxLength: 900, size: 'max' }).map((text) => text.replace(/[a-zE*]/gi, 'z')),
    fc.constantFrom('', 'same', '[#####     ] 50%'),
  );
  const some = (item) => fc.array(item, { maxLength: 120, size: 'max' });
  const before = some(
    fc.oneof(
      line,
      fc.nat().map((number) => `error ${number}`),
    ),
  );
  fc.assert(
    fc.property(before, some(line), fc.integer({ min: 1800, max: 8000 }), (head, tail, room) => {
      const text = trim([...head, 'error: the last one', ...tail].join('\n'), room);
      expect(text.length).toBeLessThanOrEqual(room);
      expect(text).toContain('error: the last one');
    }),
    { numRuns: 60 },
  );
});

test.each([
  ['error[E0308]: mismatched types', true],
  ['npm ERR! code 1', true],
  ['--- FAIL: TestLogin (0.00s)', true],
  ['ValueError: bad', true],
  ['E   assert 1 == 2', true],
  ['not ok 3 - adds', true],
  ['make: *** [all] Stopped', true],
  ['2 failed, 0 errors', true],
  ['12:00:01 ERR connection lost', true],
  ["  code: 'ERR_MODULE_NOT_FOUND'", true],
  ['CRITICAL:root:disk is full', true],
  ['E0101 12:00:01.1 main.go:9] no leader', true],
  ['run.sh: line 3: 41 Killed  node a.js', true],
  ['Caused by: timeout', true],
  ['building the critical path', false],
  ['Found 0 errors.', false],
  ['test result: ok. 9 passed; 0 failed', false],
  ['  ✓ reports an error', false],
  ['compiling src/error.ts and error-page', false],
  ['test_api.py::test_KeyError PASSED', false],
])('%j reports an error: %s', (line, error) => {
  expect(errorPosition(line) >= 0).toBe(error);
});

test.each([
  ['cat src/a.ts', true],
  ['cd src && sed -n 1,900p a.ts | head -800', true],
  ['cat a.txt; make', true],
  ['grep -rn step src', true],
  ['git ls-files src | xargs cat', true],
  ['git -C . diff HEAD~1', true],
  ['git log -p', true],
  ['gh pr diff 3', true],
  ['./report | jq -r .rows[]', true],
  ['git log', false],
  ['make 2>&1 | tail -n 2000', false],
  ['cat input.txt | ./run', false],
  ['make $(cat targets)', false],
])('the output of %s is left whole: %s', async (command, whole) => {
  expect((await ran(scratch(), command, LONG)).output === undefined).toBe(whole);
});

test.each([
  ['JSON', JSON.stringify(LONG.split('\n'), null, 2)],
  ['JSON lines', lines(1000, (number) => JSON.stringify({ number }))],
  ['a diff', `--- a/x\n+++ b/x\n@@ -1 +1 @@\n${LONG}`],
])('%s is left whole, whatever printed it', async (_, text) => {
  expect((await ran(scratch(), './report', text)).output).toBeUndefined();
});

test('a failure, another tool and a Codex result are not replaced', async () => {
  const place = scratch();
  const results = [
    await session(place).fail('Bash', { command: 'make' }, `Exit code 1\n${LONG}`),
    await session(place).post('mcp__ci__log', {}, { stdout: LONG }),
    await session(place, { harness: 'codex' }).post('Bash', { command: 'make' }, LONG),
  ];
  for (const result of results) expect(result).toMatchObject({ code: 0, output: undefined, stderr: '' });
});

test('when the harness kept the whole in a file, that is what is filtered, up to 32 MB', async () => {
  const place = scratch();
  const token = generate('ghp_{{alnum:36}}');
  place.write({ '~/whole.txt': `${LONG}\n${LONG}\nerror: bad token ${token}\n${LONG}` });
  const persisted = { persistedOutputPath: join(place.home, 'whole.txt'), persistedOutputSize: 1 };
  const { output } = await ran(place, 'make', LONG, persisted);
  expect(Object.keys(output)).toEqual(['stdout', 'stderr', 'interrupted']);
  expect(output.stdout).toContain('error: bad token [REDACTED');
  expect(readFileSync(savedFile(output), 'utf8')).not.toContain(token);

  truncateSync(persisted.persistedOutputPath, 33 * 1024 * 1024);
  const huge = await ran(place, 'make', LONG, persisted);
  expect(huge).toMatchObject({ output: undefined, notice: expect.stringContaining('32 MB') });
});

test('saved outputs are bounded in age, number and size', async () => {
  const place = scratch();
  const folder = join(place.stateHome, 'output');
  place.write({ '~/.worker-mode/output/old.txt': '', '~/.worker-mode/output/large.txt': '' });
  utimesSync(join(folder, 'old.txt'), 1, 1);
  await ran(place, 'make', LONG);
  expect(readdirSync(folder).filter((name) => /old|large/.test(name))).toEqual(['large.txt']);
  truncateSync(join(folder, 'large.txt'), 256 * 1024 * 1024);
  await ran(place, 'make', LONG);
  expect(readdirSync(folder)).not.toContain('large.txt');
  for (let number = 0; number < 210; number++) place.write({ [`~/.worker-mode/output/${number}.txt`]: '' });
  const { output } = await ran(place, 'make', LONG);
  expect(readdirSync(folder)).toHaveLength(200);
  expect(readFileSync(savedFile(output), 'utf8')).toBe(LONG);
});

test('when it cannot be saved, the output passes whole and the operator is told', async () => {
  const place = scratch();
  place.write({ '~/.worker-mode/output': 'a file in the way' });
  const result = await ran(place, 'make', LONG);
  expect(result).toMatchObject({ output: undefined, notice: expect.stringContaining('output filter failed') });
});
