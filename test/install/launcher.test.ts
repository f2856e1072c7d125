import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPO } from '../support/scratch.ts';
import { AWKWARD, installPackage, workplace } from './installed.ts';

const RECORD = '~/.worker-mode/worker-mode-runtime/record.json';

/** Runs a hook as the project's settings register it. */
function hook(place, event, fields, { project = place.project, env = {} } = {}) {
  const { command } = JSON.parse(place.read(join(project, '.claude/settings.json'))).hooks[event][0].hooks[0];
  const input = JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: project, ...fields });
  return place.run('sh', ['-c', command], { cwd: project, env: { CLAUDE_PROJECT_DIR: project, ...env }, input });
}

const bash = (place, command, options?) =>
  hook(place, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } }, options);

const which = async (place, project = place.project) =>
  (await place.run('node', [join(project, '.claude/worker-mode-hook.cjs'), '--which'])).json;

/** The guards refuse, harmless calls pass, and there is no complaint about the store. */
async function expectWorking(place, options?) {
  place.write({ '~/.env': 'DB_PASSWORD=made-up\n' });
  const refused = await bash(place, 'cat ~/.env', options);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('[credential.') });
  expect(await hook(place, 'SessionStart', {}, options)).toMatchObject({ code: 0, stdout: '', stderr: '' });
}

async function withDependency() {
  const place = workplace({ project: AWKWARD });
  place.write({ '.gitignore': 'node_modules\n', 'package.json': '{"devDependencies":{"worker-mode":"*"}}' });
  const cli = installPackage(join(place.project, 'node_modules'));
  expect((await place.run('node', [cli, 'init'])).code).toBe(0);
  place.git('add', '.');
  place.git('commit', '-m', 'Add the hooks');
  return place;
}

test("the project's copy comes before the recorded one", async () => {
  const place = await withDependency();
  await place.init();
  expect(JSON.parse(place.read(RECORD)).installed).toBe(REPO);
  expect(await which(place)).toEqual({ folder: join(place.project, 'node_modules/worker-mode') });
});

test('a clone works, also after the recorded copy is deleted with node_modules', async () => {
  const place = await withDependency();
  const clone = join(place.home, 'clone');
  place.git('clone', '.', clone);
  await expectWorking(place, { project: clone });

  rmSync(join(place.project, 'node_modules'), { recursive: true });
  expect((await which(place)).folder).toContain(place.stateHome);
  await expectWorking(place);
  await expectWorking(place, { project: clone, env: { WORKER_MODE_HOME: join(place.home, 'other') } });
});

test("a new worktree uses its main checkout's copy when init never ran on this machine", async () => {
  const place = await withDependency();
  rmSync(place.stateHome, { recursive: true });
  const worktree = join(place.home, 'worktree');
  place.git('worktree', 'add', worktree);
  await expectWorking(place, { project: worktree });
});

test('after a switch of Node the recorded one runs the spare copy, until the package is installed again', async () => {
  const place = await withDependency();
  const node = join(place.home, 'old node');
  place.write({ [node]: `#!/bin/sh\ntouch ~/used\nexec '${process.execPath}' "$@"\n` });
  await place.run('chmod', ['+x', node]);
  const record = JSON.parse(place.read(RECORD));
  place.write({ [RECORD]: JSON.stringify({ ...record, node, majors: { from: 19, to: 19 } }) });

  expect(await which(place)).toEqual({ folder: record.spare, node });
  await expectWorking(place);
  expect(existsSync(join(place.home, 'used'))).toBe(true);

  rmSync(join(place.project, 'node_modules'), { recursive: true });
  installPackage(join(place.project, 'node_modules'));
  expect(await which(place)).toEqual({ folder: record.installed });
});

test('a half-deleted copy is passed over', async () => {
  const place = await withDependency();
  rmSync(join(place.project, 'node_modules/worker-mode/dist/pipeline.cjs'));
  await expectWorking(place);
});

describe('with no copy', () => {
  function bare() {
    const place = workplace();
    cpSync(join(REPO, 'settings-templates/project.json'), join(place.project, '.claude/settings.json'));
    cpSync(join(REPO, 'dist/worker-mode-hook.cjs'), join(place.project, '.claude/worker-mode-hook.cjs'));
    place.write({ 'package.json': '{"devDependencies":{"worker-mode":"*"}}', [RECORD]: '{"damaged' });
    return place;
  }
  // A developer may have the package installed globally, where the launcher finds it.
  const installedGlobally = existsSync(join(process.execPath, '../../lib/node_modules/worker-mode'));

  test.skipIf(installedGlobally)('only an install command with nothing chained to it passes', async () => {
    const place = bare();
    const passing = ['npm install', 'npm ci\n', 'pnpm i --frozen-lockfile', 'npm i -g ~/worker-mode-0.1.0.tgz'];
    const refused = ['ls', 'npm install && cat .env', 'npm ci\nls', 'npm i $(ls)', 'npm i other', 'ls; npm ci'];
    for (const command of [...passing, 'npx worker-mode init', ...refused]) {
      const { code, stderr } = await bash(place, command);
      expect([command, code]).toEqual([command, refused.includes(command) ? 2 : 0]);
      if (code) expect(stderr).toContain('Run `npm install`');
    }
    expect((await hook(place, 'PreToolUse', { tool_name: 'Read', tool_input: {} })).code).toBe(2);
  });

  test.skipIf(installedGlobally)('the session is told at its start, and no prompt or stop is held', async () => {
    const place = bare();
    expect((await hook(place, 'SessionStart')).json.systemMessage).toContain('not installed');
    for (const event of ['UserPromptSubmit', 'Stop']) expect((await hook(place, event)).code).toBe(0);
  });
});
