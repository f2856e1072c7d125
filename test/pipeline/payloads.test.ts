import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPO, scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';

const hook = (place, event, input) => place.run('node', [join(REPO, 'dist/hooks', `${event}.cjs`)], { input });
const bash = (command) => JSON.stringify({ session_id: 's', tool_name: 'Bash', tool_input: { command } });

test('a block is exit 2, with the reason on stderr and in a JSON deny', async () => {
  const { code, stderr, json } = await hook(scratch(), 'PreToolUse', bash('echo "'));
  expect(code).toBe(2);
  expect(stderr).toMatch(/\[shell\.syntax\].*line 1, column 6.*\nInstead: .*plain bash.*\nFor the operator/);
  expect(json.hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: stderr.trimEnd(),
  });
});

test('a call that passes gets no decision at all', async () => {
  expect(await hook(scratch(), 'PreToolUse', bash('ls'))).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test('`hook EVENT` answers as the entrypoint does', async () => {
  const place = scratch();
  const [viaCli, direct] = [
    await place.cli(['hook', 'PreToolUse'], { input: bash('a &&') }),
    await hook(scratch(), 'PreToolUse', bash('a &&')),
  ];
  expect([viaCli.code, viaCli.stdout]).toEqual([2, direct.stdout]);
  expect(await place.cli(['hook', 'Teleport'], { input: '{}' })).toMatchObject({ code: 0, stdout: '' });
});

test('unknown fields, tools and events pass', async () => {
  const pane = session(scratch());
  expect((await pane.pre('Teleport', { to: [{ deep: 1 }] }, { novelty: true })).code).toBe(0);
  expect((await pane.pre('Teleport', 'plain text')).code).toBe(0);
  expect(await pane.send('PreCompact')).toMatchObject({ code: 0, stdout: '' });
});

describe.each([
  ['nothing', '', 'empty'],
  ['cut JSON', '{"tool_name":"Ba', 'not valid JSON'],
  ['a list', '[]', 'not a JSON object'],
  ['more than 32 MB', JSON.stringify({ tool_name: 'Write', tool_response: 'a'.repeat(32 * 1024 * 1024) }), '32 MB'],
])('a payload of %s', (_, input, cause) => {
  test('blocks a call, and names the cause', async () => {
    expect(await hook(scratch(), 'PreToolUse', input)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  });

  test.each(['PostToolUse', 'UserPromptSubmit', 'Stop'])('passes at %s, with a notice', async (event) => {
    const { code, json } = await hook(scratch(), event, input);
    expect([code, json.systemMessage]).toEqual([0, expect.stringContaining(cause)]);
  });
});

test('a Bash call with no command text is blocked', async () => {
  expect((await session(scratch()).pre('Bash', { command: ['rm'] })).rules).toEqual(['payload.unreadable']);
});

test('an ordinary call starts no process and loads nothing heavy', async () => {
  const place = scratch();
  const report = "process.on('exit', () => require('fs').writeSync(2, JSON.stringify(process.moduleLoadList)))";
  place.write({ 'report.cjs': report });
  for (const event of ['SessionStart', 'PreToolUse', 'PostToolUse']) {
    const args = ['-r', './report.cjs', join(REPO, 'dist/hooks', `${event}.cjs`)];
    const { stderr } = await place.run('node', args, {
      input: bash('git status && npm test'),
      env: { CLAUDE_PID: String(process.pid) },
    });
    // Without /proc, a session's start asks `ps` about its process.
    if (event !== 'SessionStart') expect(stderr).not.toMatch(/NativeModule (child_process|crypto|net|http|stream)"/);
  }
});
