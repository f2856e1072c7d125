import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLI, scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { generate } from '../support/tokens.ts';

const UNPARSABLE = 'echo "';

describe('allow', () => {
  test('lifts one rule in one project until it expires, and is logged', async () => {
    const place = scratch();
    place.write({ '~/other/README': '' });
    const pane = session(place);
    await place.cli(['allow', 'shell.syntax', '--for', '15m']);
    expect((await pane.bash(UNPARSABLE)).code).toBe(0);
    expect((await pane.bash(`${'$('.repeat(20)}a${')'.repeat(20)}`)).rules).toEqual(['shell.limit']);
    expect(
      (await session(place, { env: { CLAUDE_PROJECT_DIR: join(place.home, 'other') } }).bash(UNPARSABLE)).code,
    ).toBe(2);
    expect((await place.cli(['allow', '--list', '--json'])).json).toMatchObject([{ rule: 'shell.syntax' }]);
    pane.now = Date.now() + 16 * 60_000;
    expect((await pane.bash(UNPARSABLE)).code).toBe(2);
    expect((await place.cli(['log', '--json'])).json.map(({ kind }) => kind)).toEqual([
      'grant',
      'allowed',
      'block',
      'block',
      'block',
    ]);
  });

  test('can be revoked', async () => {
    const place = scratch();
    await place.cli(['allow', 'shell.syntax']);
    expect((await place.cli(['allow', 'shell.syntax', '--revoke'])).code).toBe(0);
    expect((await session(place).bash(UNPARSABLE)).code).toBe(2);
    expect((await place.cli(['allow', 'shell.syntax', '--revoke'])).code).toBe(1);
  });

  test.each([
    [['shell.sintax'], 'shell.syntax'],
    [['shell'], 'shell.syntax, shell.limit'],
    [['shell.syntax', '--for', 'ever'], 'not a duration'],
    [[], 'name the rule'],
  ])('%j is a usage error', async (args, hint) => {
    expect(await scratch().cli(['allow', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
  });
});

test('a guard in warn mode tells the model and the operator, and one that is off says nothing', async () => {
  const place = scratch();
  await place.cli(['config', 'set', 'guards.shell.mode', 'warn']);
  const warning = expect.stringContaining('[shell.syntax]');
  expect(await session(place).bash(UNPARSABLE)).toMatchObject({ code: 0, context: warning, notice: warning });
  await place.cli(['config', 'set', 'guards.shell', 'off']);
  expect(await session(place).bash(UNPARSABLE)).toMatchObject({ code: 0, stdout: '' });
  expect((await place.cli(['log', '--json'])).json).toMatchObject([{ kind: 'warn' }]);
});

describe('log', () => {
  test('filters by session and run, and holds a call that arrives twice once', async () => {
    const place = scratch();
    const worker = session(place, { env: { WORKER_RUN: '1', WORKER_RUN_ID: 'nightly' } });
    const pane = session(place);
    for (const _ of [1, 2]) await worker.bash(UNPARSABLE, { tool_use_id: 'same' });
    await pane.bash(UNPARSABLE);
    expect((await place.cli(['log', '--run', 'nightly', '--json'])).json).toMatchObject([
      { session: worker.id, tool: 'Bash' },
    ]);
    expect((await place.cli(['log', '--session', pane.id.slice(0, 8), '--json'])).json).toMatchObject([{ run: null }]);
  });

  test('--follow prints what comes later', async () => {
    const place = scratch();
    await session(place).bash(UNPARSABLE);
    const follower = spawn('node', [CLI, 'log', '--follow'], { env: place.env, cwd: place.project });
    onTestFinished(() => follower.kill());
    let text = '';
    follower.stdout.on('data', (chunk) => {
      text += chunk;
    });
    await vi.waitFor(() => expect(text).toContain('shell.syntax'), 60_000);
    await place.cli(['allow', 'shell.limit']);
    await vi.waitFor(() => expect(text).toMatch(/^[^\n]*block[^\n]*\n[^\n]*grant[^\n]*\n$/), 60_000);
  });
});

describe('explain', () => {
  test('gives the commands as parsed, and runs and logs nothing', async () => {
    const place = scratch();
    const { json } = await place.cli(['explain', '--json', 'F=made; sudo touch $F && echo "']);
    expect(json).toMatchObject({ verdict: 'block', findings: [{ rule: 'shell.syntax' }] });
    expect(json.commands[0]).toMatchObject({ program: 'touch', args: ['made'], wrappers: ['sudo'] });
    expect(existsSync(join(place.project, 'made'))).toBe(false);
    expect((await place.cli(['log', '--json'])).json).toEqual([]);
  });

  test('prints no secret, from the command or the environment', async () => {
    const [typed, inherited] = [generate('ghp_{{alnum:36}}'), generate('{{alnum:30}}')];
    const { stdout } = await scratch().cli(['explain', `deploy ${typed} $DEPLOY_TOKEN`], {
      env: { DEPLOY_TOKEN: inherited },
    });
    expect(stdout).toContain('$DEPLOY_TOKEN');
    for (const secret of [typed, inherited]) expect(stdout).not.toContain(secret);
  });
});
