import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPO } from '../support/scratch.ts';
import { workplace } from './installed.ts';

const SETTINGS = '.claude/settings.json';
const template = (name) => readFileSync(join(REPO, 'settings-templates', name), 'utf8');

describe('init', () => {
  test.each([
    ['project.json', [], SETTINGS],
    ['user.json', ['--scope', 'user'], '~/.claude/settings.json'],
    ['codex.json', ['--harness', 'codex'], '.codex/hooks.json'],
    ['codex-user.json', ['--harness', 'codex', '--scope', 'user'], '~/.codex/hooks.json'],
  ])('writes the template %s, which names no path of this machine', async (name, args, file) => {
    const place = workplace();
    await place.init(args);
    expect(place.read(file)).toBe(template(name));
    expect(place.read(join(file, '../worker-mode-hook.cjs'))).toBe(template('worker-mode-hook.cjs'));
  });

  test('writes the managed template with a copy that every user can read', async () => {
    const place = workplace();
    const folder = place.env.WORKER_MODE_MANAGED_DIR;
    await place.run('sh', ['-c', 'umask 077; node "$0" init --scope managed', join(REPO, 'dist/worker-mode.cjs')]);
    expect(place.read(join(folder, 'managed-settings.json'))).toBe(
      template('managed.json').replaceAll('/etc/claude-code', folder),
    );
    const hidden = readdirSync(folder, { recursive: true }).filter((name) => !(statSync(join(folder, name)).mode & 4));
    expect(hidden).toEqual([]);
    const which = await place.run('node', [join(folder, 'worker-mode-hook.cjs'), '--which']);
    expect(which.json.folder).toContain(folder);

    await place.cli(['uninstall', '--scope', 'managed']);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('goes to the top of the repository, says how to relax a guard, and changes nothing the second time', async () => {
    const place = workplace();
    place.write({ 'src/a': '' });
    const first = await place.init([], { cwd: join(place.project, 'src') });
    expect(first.stdout).toContain('config set guards.branch.mode off');
    const { ino } = statSync(join(place.project, SETTINGS));
    expect((await place.init()).stdout).toContain('up to date');
    expect(statSync(join(place.project, SETTINGS)).ino).toBe(ino);
  });

  test('says so when git would not commit the files', async () => {
    const place = workplace();
    place.write({ '.gitignore': '.claude\n' });
    expect((await place.init()).stdout).toContain(`git add -f ${SETTINGS} .claude/worker-mode-hook.cjs`);
  });

  test('keeps local settings out of git', async () => {
    const place = workplace();
    await place.init(['--scope', 'local']);
    expect(place.read('.claude/settings.local.json')).toContain('worker-mode-hook.cjs');
    expect(place.git('status', '--porcelain')).toBe('');
  });

  test('a dry run writes nothing, and shows nothing of the user', async () => {
    const place = workplace();
    place.write({ [SETTINGS]: '{"env":{"KEY":"private"}}' });
    const { stdout } = await place.init(['--dry-run']);
    expect(stdout).toMatch(/Would update \.claude\/settings\.json[\s\S]*PreToolUse/);
    expect(stdout).not.toContain('private');
    expect(readdirSync(join(place.project, '.claude'))).toEqual(['settings.json']);
    expect(existsSync(place.stateHome)).toBe(false);
  });

  test.each([
    ['{\n  // mine\n  "a": 1\n}', ':2:3 is not valid JSON (comments are not allowed)'],
    ['{\n  "a": 1,\n}', ':3:1 is not valid JSON (a comma before the closing bracket)'],
    ['{"a": 1 "b": 2}', ':1:9 is not valid JSON (comma expected)'],
    ['[]', 'does not hold a JSON object'],
    ['{"hooks": []}', '"hooks" is not an object'],
    ['{"hooks": {"Stop": {}}}', '"hooks.Stop" is not a list'],
    [Buffer.from('{"name": "Zoé"}', 'latin1'), 'is not saved as UTF-8'],
  ])('refuses %j and changes nothing', async (text, cause) => {
    const place = workplace();
    place.write({ [SETTINGS]: text });
    expect(await place.cli(['init'])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(join(place.project, SETTINGS))).toEqual(Buffer.from(text));
    expect(readdirSync(join(place.project, '.claude'))).toEqual(['settings.json']);
  });

  test('does not put project commands into the user settings, where they would break every other project', async () => {
    const place = workplace();
    const result = await place.cli(['init'], { cwd: place.home });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('--scope user') });
    expect(existsSync(join(place.home, '.claude'))).toBe(false);
  });
});

describe('uninstall', () => {
  test('gives back a linked file with its byte order mark and its mode', async () => {
    const place = workplace();
    const text =
      '\ufeff{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "command": "worker-mode status" }] }]\r\n\t}\r\n}';
    const real = join(place.home, 'dotfiles.json');
    place.write({ [real]: text });
    chmodSync(real, 0o640);
    mkdirSync(join(place.project, '.claude'));
    symlinkSync(real, join(place.project, SETTINGS));

    await place.init();
    expect(place.read(real)).toMatch(/^\ufeff.*worker-mode-hook/s);
    await place.cli(['uninstall']);
    expect(place.read(real)).toBe(text);
    expect(statSync(real).mode & 0o777).toBe(0o640);
    expect(lstatSync(join(place.project, SETTINGS)).isSymbolicLink()).toBe(true);
  });

  test('leaves no trace in the project, and names the scopes that it did not touch', async () => {
    const place = workplace();
    place.write({ [SETTINGS]: ' \n' });
    for (const args of [[], ['--scope', 'local'], ['--harness', 'codex'], ['--scope', 'user']]) await place.init(args);
    expect((await place.cli(['uninstall', '--dry-run'])).stdout).toContain('Would remove .codex/hooks.json');
    expect(readdirSync(place.project)).toHaveLength(3);

    expect((await place.cli(['uninstall'])).stdout).toMatch(/Still registered in .* uninstall --scope user\n$/);
    expect(readdirSync(place.project)).toEqual(['.git']);
    expect(await place.cli(['uninstall'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No worker-mode/) });
  });
});
