import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCodex, scriptedCodex } from '../support/real-codex.ts';
import { CLI, scratch } from '../support/scratch.ts';
import { generate } from '../support/tokens.ts';

const TOKEN = generate('ghp_{{alnum:36}}');
const PANE = { WORKER_MODE_AGENT: 'builder' };
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;

/** The real Codex with the hooks that `init` registers and trusts. */
async function installed() {
  const place = scratch();
  const codex = await scriptedCodex(place);
  expect((await place.cli(['init', '--harness', 'codex', '--scope', 'user'], { env: codex.env })).code).toBe(0);
  const run = async (steps, options) => {
    const result = await runCodex(place, codex, [...steps, { text: 'done' }], options);
    const results = result.requests.at(-1).input.filter(({ type }) => type?.endsWith('_output'));
    return { ...result, outputs: results.map(({ output }) => JSON.stringify(output)) };
  };
  return { place, run };
}

test('patches and commands are blocked before they happen, and harmless ones run', async () => {
  const { place, run } = await installed();
  const password = generate('{{alnum:24}}');
  place.write({ '.gitignore': '.env*\n', '.env': `DB_PASSWORD=${password}\n`, 'a.js': 'one\ntwo\n', 'sub/keep': '' });
  const { outputs, sent } = await run([
    { patch: patch(`*** Add File: fine.txt\n+fine\n*** Update File: a.js\n@@\n one\n+const token = '${TOKEN}';`) },
    { shell: `cd sub && apply_patch <<'EOF'\n${patch(`*** Add File: b.js\n+const token = '${TOKEN}';`)}EOF` },
    { shell: 'cat ../.env', args: { workdir: join(place.project, 'sub') } },
    { patch: patch(`*** Add File: .env.local\n+GITHUB_TOKEN=${TOKEN}\n*** Update File: a.js\n@@\n-two\n+three`) },
  ]);

  expect(outputs[0]).toContain('worker-mode blocked this [secret.');
  expect(outputs[1]).toContain('worker-mode blocked this [secret.');
  expect(outputs[2]).toContain('worker-mode blocked this [credential.');
  expect(sent).not.toContain(password);
  expect(['fine.txt', 'sub/b.js', '.env.local'].filter((file) => existsSync(join(place.project, file)))).toEqual([
    '.env.local',
  ]);
  expect(readFileSync(join(place.project, 'a.js'), 'utf8')).toBe('one\nthree\n');
});

test('a pane gets its mail whole and confirms it, and a worker before it takes none', async () => {
  const { place, run } = await installed();
  // Over the 10,000 bytes at which Codex would cut it.
  const message = `start ${'é'.repeat(7000)} end`;
  await place.cli(['msg', 'send', 'builder', message, '--create']);
  await place.cli(['broadcast', 'send', 'Staging restarts at noon.']);
  const state = async () => (await place.cli(['msg', 'inbox', '--of', 'builder', '--json'])).json[0].state;

  const worker = await run([{ shell: 'true' }], { env: { ...PANE, WORKER_RUN: '1' } });
  expect(worker.sent).not.toMatch(/INBOX|BROADCAST/);
  expect(await state()).toBe('pending');

  const pane = await run([{ shell: 'true' }], { env: PANE });
  expect(pane.sent).toContain(message);
  expect(pane.sent).toContain('Staging restarts at noon.');
  expect(await state()).toBe('confirmed');
});

test('mail that arrives during the last answer holds the stop once', async () => {
  const { place, run } = await installed();
  const sendLate = () => {
    const args = [CLI, 'msg', 'send', 'builder', 'One more thing.'];
    execFileSync(process.execPath, args, { cwd: place.project, env: place.env });
    return { text: 'finished' };
  };
  const { requests, code } = await run([sendLate], { env: PANE });
  expect(code).toBe(0);
  expect(requests.map((request) => JSON.stringify(request).includes('One more thing.'))).toEqual([false, true]);
});

test('a printed token never reaches the model, from a failure or from a script either', async () => {
  const { place, run } = await installed();
  place.write({ 'server.log': `logged in with ${TOKEN}\n` });
  const direct = await run([{ shell: 'cat server.log' }, { shell: 'cat server.log; exit 1' }]);
  const script = await run([{ code: 'text(await tools.exec_command({ cmd: "cat server.log" }))' }], {
    args: ['-m', 'gpt-6.3-astra'],
  });

  expect(direct.sent + script.sent).not.toContain(TOKEN);
  for (const output of [...direct.outputs, ...script.outputs]) expect(output).toContain('logged in with [REDACTED');
  expect(direct.outputs[1]).toContain('Exit code 1');
});
