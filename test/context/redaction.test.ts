import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { scratch } from '../support/scratch.ts';
import { recorded, session } from '../support/session.ts';
import { generate } from '../support/tokens.ts';

const TOKEN = generate('ghp_{{alnum:36}}');
const OTHER = generate('npm_{{alnum:36}}');
const MARKER = /\[REDACTED [\da-f]{16} [a-z-]+\]/g;

const printed = (agent, stdout, command = './report') => agent.post('Bash', { command }, { stdout, stderr: '' });
const configure = (place, secret) =>
  place.write({ '~/.worker-mode/config.yaml': JSON.stringify({ guards: { secret } }) });

test.each([
  ['Bash', 'hello'],
  ['Read', 'beta'],
  ['Edit', 'beta'],
  ['Grep.content', 'alpha'],
])('the output of %s keeps its shape', async (name, word) => {
  const place = scratch();
  const payload = recorded(place, `PostToolUse.${name}`);
  const response = (value) => JSON.stringify(payload.tool_response).replaceAll(word, ` ${value}`);
  const { output } = await session(place).send('PostToolUse', {
    ...payload,
    tool_response: JSON.parse(response(TOKEN)),
  });
  expect(JSON.stringify(output).replace(MARKER, 'hidden')).toBe(response('hidden'));
});

test('output with no secret is left alone', async () => {
  expect((await printed(session(scratch()), generate('commit {{hex:40}}\n'))).stdout).toBe('');
});

test('MCP output is redacted in strings, under secret keys and in keys, and its images stay whole', async () => {
  const image = {
    type: 'image',
    mimeType: 'image/png',
    data: generate('{{base64:99}}/AKIA{{upper:16}}/{{base64:99}}'),
  };
  const response = [image, { text: `a ${TOKEN} b`, password: generate('{{alnum:20}}'), [OTHER]: [1, null] }];
  const { output } = await session(scratch()).post('mcp__vault__get', {}, response);
  expect(JSON.parse(JSON.stringify(output).replace(MARKER, 'X'))).toEqual([
    image,
    { text: 'a X b', password: 'X', X: [1, null] },
  ]);
});

test('a value that is recognised once is hidden everywhere in the output', async () => {
  const value = generate('{{hex:32}}');
  const { output } = await printed(session(scratch()), `trying ${value}\nAPI_KEY=${value}`);
  expect(output.stdout.replace(MARKER, 'X')).toBe('trying X\nAPI_KEY=X');
});

test('the values of secret variables are hidden, unless they are ordinary words', async () => {
  const env = { DEPLOY_KEY: generate('{{hex:40}}'), DB_PASSWORD: 'postgres', COMMIT: generate('a{{hex:39}}') };
  const { output } = await printed(session(scratch(), { env }), Object.values(env).join(' '));
  expect(output.stdout.replace(MARKER, 'X')).toBe(`X postgres ${env.COMMIT}`);
});

test('the model is told once what a marker is', async () => {
  const agent = session(scratch());
  expect((await printed(agent, TOKEN)).context).toContain('never write a marker to a file');
  expect((await printed(agent, OTHER)).context).toBe('');
});

test("a marker's fingerprint exempts its value", async () => {
  const place = scratch();
  const { output } = await printed(session(place), TOKEN);
  configure(place, { allowFingerprints: [output.stdout.split(' ')[1]] });
  expect((await printed(session(place), `${TOKEN} ${OTHER}`)).output.stdout.replace(MARKER, 'X')).toBe(`${TOKEN} X`);
});

test('an exempt file shows its own values and no others', async () => {
  const place = scratch();
  place.write({ 'fixtures/a.txt': TOKEN, 'b.txt': OTHER });
  configure(place, { allowPaths: ['fixtures/'] });
  const agent = session(place);
  const shown = async (stdout, command) => (await printed(agent, stdout, command)).output.stdout.replace(MARKER, 'X');
  expect((await agent.post('Read', { file_path: 'fixtures/a.txt' }, { file: { content: TOKEN } })).stdout).toBe('');
  expect(await shown(`${TOKEN}\n${OTHER}`, 'cat fixtures/a.txt b.txt')).toBe(`${TOKEN}\nX`);
  expect(await shown(`fixtures/a.txt:${TOKEN}\nb.txt:${OTHER}`, 'grep -r _')).toBe(`fixtures/a.txt:${TOKEN}\nb.txt:X`);
});

test('redaction has a switch of its own', async () => {
  const place = scratch();
  configure(place, { mode: 'off' });
  expect((await printed(session(place), TOKEN)).output.stdout).toMatch(MARKER);
  configure(place, { redactOutput: false });
  expect((await printed(session(place), TOKEN)).stdout).toBe('');
});

test('the operator is warned of a secret in the output of a failure', async () => {
  const result = await session(scratch()).fail('Bash', { command: './report' }, `Exit code 1\n${TOKEN}`);
  expect(result.notice).toMatch(/The model saw a secret \(GitHub token, fingerprint [\da-f]{16}\)/);
  expect(result.output).toBeUndefined();
  expect(result.stdout).not.toContain(TOKEN);
});

test('under Codex the redacted text takes the place of the output', async () => {
  const result = await session(scratch(), { harness: 'codex' }).post('Bash', { command: './report' }, `a ${TOKEN} b`);
  expect(result.code).toBe(2);
  expect(result.stderr.replace(MARKER, 'X')).toMatch(/^worker-mode: the call did run\..*\na X b\n/);
});

test('in a worker under the real Claude Code, no token is written or reaches the model', async () => {
  const place = scratch();
  registerEntrypoints(place);
  const leaked = join(place.project, 'leaked.ts');
  place.write({ 'leaked.ts': `const port = 1;\nconnect("${TOKEN}");\n` });
  const run = await runClaude(
    place,
    [
      { tool: 'Write', input: { file_path: join(place.project, 'new.ts'), content: `connect("${OTHER}");` } },
      { tool: 'Bash', input: { command: 'cat leaked.ts' } },
      { tool: 'Grep', input: { pattern: 'connect', output_mode: 'content' } },
      { tool: 'Read', input: { file_path: leaked } },
      { tool: 'Edit', input: { file_path: leaked, old_string: 'port = 1', new_string: 'port = 2' } },
      { text: 'done' },
    ],
    { env: { WORKER_RUN: '1' } },
  );
  expect(run.sent).toContain('[secret.write]');
  expect(existsSync(join(place.project, 'new.ts'))).toBe(false);
  expect(JSON.stringify(run.requests.at(-1)).match(MARKER)).toHaveLength(3);
  expect(run.sent).not.toContain(TOKEN);
  expect(readFileSync(leaked, 'utf8')).toBe(`const port = 2;\nconnect("${TOKEN}");\n`);
});

test.each([
  ['inside a token', `\x1b[01;31m\x1b[K${TOKEN.slice(0, 4)}\x1b[m\x1b[K${TOKEN.slice(4)}`, '\x1b[01;31m\x1b[KX'],
  ['around tokens', `\x1b[32m${TOKEN}\x1b[0m \x1b[1m${OTHER}\x1b[0m`, '\x1b[32mX\x1b[0m \x1b[1mX\x1b[0m'],
  ['between a name and its value', `\x1b[1mPASSWORD\x1b[m=${generate('{{alnum:20}}')}`, '\x1b[1mPASSWORD\x1b[m=X'],
  ["inside a variable's value", 'Xk92\x1b[31m7946\x1b[m-mQ2zLp', 'X'],
])('colour codes %s hide nothing', async (_, text, expected) => {
  const agent = session(scratch(), { env: { MY_DB_PASSWORD: 'Xk927946-mQ2zLp' } });
  expect((await printed(agent, `a ${text} b`)).output.stdout.replace(MARKER, 'X')).toBe(`a ${expected} b`);
});

test("the fleet's password is hidden, even one that would pass for a local database's", async () => {
  const url = 'redis://:Zq81937-x7Lm@127.0.0.1:1';
  const agent = session(scratch(), { env: { WORKER_RUN: '1', WORKER_MODE_FLEET_URL: url } });
  expect((await printed(agent, url)).output.stdout.replace(MARKER, 'X')).toBe('redis://:X@127.0.0.1:1');
});
