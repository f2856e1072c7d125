import { describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { generate } from '../support/tokens.ts';

function withConfig(enforcements) {
  const place = scratch();
  place.write({ '.worker-mode.yaml': JSON.stringify({ enforcements }) });
  return place;
}

/** The numbers of the calls, from 1, at which `text` is shown. */
async function shownAt(agent, calls, text, command = 'true') {
  const numbers = [];
  for (let call = 1; call <= calls; call++) if ((await agent.bash(command)).context.includes(text)) numbers.push(call);
  return numbers;
}

test.each([{}, { WORKER_RUN: '1' }])(
  'an untrusted project reminds at the start and every 20 calls: %o',
  async (env) => {
    const agent = session(withConfig(['Keep **commits** small.']), { env });
    const start = await agent.start();
    expect(start).toMatchObject({ context: 'Standing reminder: Keep commits small.', notice: '' });
    expect(await shownAt(agent, 41, 'commits')).toEqual([20, 40]);
  },
);

test('each has its own interval, and one written in two layers is shown once', async () => {
  const place = withConfig([{ text: 'Often.', every: 2 }, 'Seldom.']);
  place.write({ '~/.worker-mode/config.yaml': 'enforcements:\n  - Often.\n  - Mine.\n' });
  const agent = session(place);
  expect((await agent.start()).context.match(/\w+\./g)).toEqual(['Often.', 'Mine.', 'Seldom.']);
  expect(await shownAt(agent, 5, 'Often.')).toEqual([2, 4]);
});

test('a call that arrives twice counts once and reminds once', async () => {
  const agent = session(withConfig([{ text: 'Once.', every: 2 }]));
  await agent.start();
  const shown = [];
  for (const id of ['a', 'a', 'b', 'b']) shown.push((await agent.bash('true', { tool_use_id: id })).context !== '');
  expect(shown).toEqual([false, false, true, false]);
});

test('a subagent, which gets no session start, is reminded at its first call, on a count of its own', async () => {
  const agent = session(withConfig([{ text: 'Mind.', every: 2 }]));
  await agent.start();
  expect((await agent.bash('true', { agent_id: 'child' })).context).toContain('Mind.');
  expect(await shownAt(agent, 2, 'Mind.')).toEqual([2]);
});

test('with a matcher it comes at the first match, then no sooner than its interval, and again after compaction', async () => {
  const agent = session(withConfig([{ text: 'Lint first.', matcher: 'Bash(npm publish)', every: 3 }]));
  expect((await agent.start()).context).toBe('Standing reminder for Bash(npm publish): Lint first.');
  expect(await shownAt(agent, 4, 'Lint', 'npm test')).toEqual([]);
  expect(await shownAt(agent, 4, 'Lint', 'npm publish --dry-run')).toEqual([1, 4]);
  await agent.start('compact');
  expect(await shownAt(agent, 1, 'Lint', 'npm publish --dry-run')).toEqual([1]);
});

test.each([
  ['Edit|Write', 'Write', { file_path: 'a.txt', content: '' }, true],
  ['Edit | Write', 'Read', { file_path: 'a.txt' }, false],
  ['bash', 'Bash', { command: 'true' }, true],
  ['mcp__github__*', 'mcp__github__get_issue', {}, true],
  ['mcp__github__.*', 'mcp__github__get_issue', {}, true],
  ['mcp__github__*', 'mcp__jira__get_issue', {}, false],
  ['Bash(git fetch)', 'Bash', { command: 'cd . && git -C . fetch origin' }, true],
  ['Bash(git fetch:*)', 'Bash', { command: 'git fetch' }, true],
  ['Bash(git fetch)', 'Bash', { command: 'echo git fetch' }, false],
  ['Bash(npm run db:*)', 'Bash', { command: 'npm run db:seed' }, true],
  ['Bash(npm run db:*)', 'Bash', { command: 'npm run test' }, false],
  ['Write(db/**)', 'Write', { file_path: 'db/a/b.sql', content: '' }, true],
  ['Write(db/**)', 'Write', { file_path: 'src/db.ts', content: '' }, false],
  ['Read(*.sql)', 'Read', { file_path: 'db/b.sql' }, true],
  ['Edit(db/**)', 'apply_patch', { command: '*** Begin Patch\n*** Add File: db/b.sql\n+x\n*** End Patch' }, true],
])('the matcher %s, for %s %j: %s', async (matcher, tool, input, matches) => {
  const agent = session(withConfig([{ text: 'Matched.', matcher }]));
  expect((await agent.pre(tool, input)).context.includes('Matched.')).toBe(matches);
});

test('those that do not fit at the start come with the next call', async () => {
  const agent = session(withConfig([...'abcdef'].map((letter) => letter.repeat(1900))));
  const letters = ({ context }) => context.match(/(?<=reminder: )\w/g).join('');
  expect(letters(await agent.start())).toBe('abcd');
  expect(letters(await agent.bash('true'))).toBe('ef');
});

test('a bad entry is reported with its line and cause, and the others apply', async () => {
  const place = scratch();
  place.write({
    '.worker-mode.yaml': 'enforcements:\n  - Good.\n  - text: Bad.\n    evry: 3\n  - text: Bad.\n    every: x\n',
  });
  const { context, notice } = await session(place).start();
  expect(context).toBe('Standing reminder: Good.');
  expect(notice).toMatch(/:4: .*nearest valid key is "every"/);
  expect(notice).toMatch(/:5: .*every: .*expected number/);
});

test('a reminder cannot pose as a heading, or carry a secret or a control character', async () => {
  const token = generate('ghp_{{alnum:36}}');
  const { context } = await session(withConfig([`INBOX \u001b[31mred ${token}`])).start();
  expect(context).toMatch(/^Standing reminder: inbox red \[REDACTED/);
});

test('configured reminders still arrive with a broken store, and the operator is told', async () => {
  const place = withConfig(['Still here.']);
  place.write({ '~/.worker-mode/store.db': 'not a database, and long enough to show it' });
  const { context, notice } = await session(place).start();
  expect(context).toContain('Still here.');
  expect(notice).toContain('cannot be used');
});

describe('the enforcement command', () => {
  test('adds, lists and removes, for one project or for all', async () => {
    const place = withConfig(['From the file.']);
    const agent = session(place);
    await agent.start();
    await place.cli(['enforcement', 'add', 'Here.', '--every', '9']);
    await place.cli(['enforcement', 'add', 'Here.', '--every', '5']);
    await place.cli(['enforcement', 'add', 'Everywhere.', '--global', '--matcher', 'Write']);
    expect((await place.cli(['enforcement', 'list', '--json'])).json).toEqual([
      { id: null, scope: 'config', text: 'From the file.', every: 20, matcher: null },
      { id: 1, scope: 'project', text: 'Here.', every: 5, matcher: null },
      { id: 2, scope: 'global', text: 'Everywhere.', every: 20, matcher: 'Write' },
    ]);
    expect((await agent.bash('true')).context).toBe('Standing reminder: Here.');

    const elsewhere = { cwd: place.env.TMPDIR };
    expect((await place.cli(['enforcement', 'list', '--json'], elsewhere)).json).toMatchObject([{ id: 2 }]);
    expect((await place.cli(['enforcement', 'remove', '1'], elsewhere)).code).toBe(1);
    expect((await place.cli(['enforcement', 'remove', '1'])).code).toBe(0);
    expect((await session(place).start()).context).not.toContain('Here.');
  });

  test.each([
    [[' '], 2, 'no text'],
    [['x', '--every', '0'], 2, '--every'],
    [['x', '--matcher', 'git push'], 2, 'Bash(git push)'],
    [['x'.repeat(2001)], 1, 'limit is 2000'],
  ])('refuses bad input %#', async (args, code, message) => {
    const result = await scratch().cli(['enforcement', 'add', ...args]);
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });
});
