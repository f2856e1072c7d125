import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { defaults } from '../../src/config/defaults.ts';
import { loadConfig } from '../../src/config/load.ts';
import { findProject } from '../../src/project/repository.ts';
import { contentsOf } from '../headless/worker.ts';
import { REPO, scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { generate } from '../support/tokens.ts';

const USER = '~/.worker-mode/config.yaml';
const PROJECT = '.worker-mode.yaml';

function configured(files) {
  const place = scratch();
  place.write(files);
  return {
    ...place,
    load: (env = {}, folder = place.project) => loadConfig(findProject(folder), { ...place.env, ...env }),
  };
}

describe('layers', () => {
  test('each one overrides the one before', async () => {
    const place = configured({
      [USER]:
        'refocus: { every: 5 }\nguards: { branch: warn, kubectl: warn, secret: warn }\nprofiles:\n  base: { guards: { kubectl: block } }\n  child: { extends: base }\n',
      [PROJECT]: 'refocus: { every: 6 }\nguards: { branch: off, kubectl: off }\n',
    });
    await place.cli(['trust']);
    const { config } = await place.load({ WORKER_MODE_PROFILE: 'child', WORKER_MODE_REFOCUS_EVERY: '7' });
    const { secret, branch, kubectl, credential } = config.guards;
    expect([credential.mode, secret.mode, branch.mode, kubectl.mode]).toEqual(['block', 'warn', 'off', 'block']);
    expect(config.refocus.every).toBe(7);
  });

  test.each([
    ['a byte order mark', '\ufeffguards:\n  branch:\n    protected: [été]\n'],
    ['CRLF', '# mine\r\nguards:\r\n  branch:\r\n    protected:\r\n      - été\r\n'],
    ['keys with nothing below them', 'fleet:\n  # url: x\nguards:\n  secret:\n  branch: { protected: [été] }'],
  ])('a file with %s reads as a clean one', async (_, text) => {
    const { config, problems } = await configured({ [USER]: text }).load();
    expect(problems).toEqual([]);
    expect(config.guards.branch.protected).toEqual(['été']);
  });

  test.each(['', '# nothing\n', '---\n'])('%j is the defaults', async (text) => {
    expect(await configured({ [USER]: text }).load()).toEqual({ config: defaults, problems: [] });
  });
});

describe('a bad entry', () => {
  test.each([
    ['guards:\n  secret: warn\n  brnch: off\n', /config\.yaml:3: guards\.brnch: .*nearest valid key is "branch"/],
    ['guards:\n  secret: warn\n  branch:\n    mode: maybe\n', /config\.yaml:4: guards\.branch\.mode: .*"block"/],
    ['guards:\n  secret: warn\nrefocus:\n  every: soon\n', /config\.yaml:4: refocus\.every: .*number/],
    ['guards:\n  secret: off\n  secret: warn\n', /config\.yaml:3: .*twice/],
  ])('is named and skipped: %j', async (text, problem) => {
    const { config, problems } = await configured({ [USER]: text }).load();
    expect(problems).toEqual([expect.stringMatching(problem)]);
    expect([config.guards.secret.mode, config.guards.branch.mode]).toEqual(['warn', 'block']);
  });

  test('in a list costs only its item', async () => {
    const { config } = await configured({ [USER]: 'guards: { branch: { protected: [a, {}, b, []] } }' }).load();
    expect(config.guards.branch.protected).toEqual(['a', 'b']);
  });

  test.each([
    ['broken YAML', 'fleet:\n  url: "redis://:hunter2@host\n', /config\.yaml:\d: .*whole file/],
    ['UTF-16', Buffer.from('\ufeffguards: {}', 'utf16le'), /UTF-8/],
    ['a list', '- a\n', /keys and values/],
  ])('%s leaves the defaults', async (_, text, problem) => {
    const { config, problems } = await configured({ [USER]: text }).load();
    expect(config).toEqual(defaults);
    expect(problems).toEqual([expect.stringMatching(problem)]);
    expect(problems[0]).not.toContain('hunter2');
  });

  test('is told to the operator once, and blocks nothing', async () => {
    const pane = session(configured({ [USER]: 'gaurds: {}' }));
    expect(await pane.bash('ls')).toMatchObject({ code: 0, notice: expect.stringContaining('gaurds') });
    expect((await pane.bash('ls')).notice).toBe('');
    expect((await pane.bash('echo "')).code).toBe(2);
  });
});

describe('trust', () => {
  const text = 'guards:\n  shell: off\n  branch:\n    protected: [release]\n';

  test('without it, only what adds protection applies', async () => {
    const place = configured({ [PROJECT]: text });
    const { config, untrusted } = await place.load();
    expect(config.guards.shell.mode).toBe('block');
    expect(config.guards.branch.protected).toEqual(['main', 'master', 'release']);
    expect(untrusted.keys).toEqual(['guards.shell.mode', 'guards.branch.protected']);
    expect((await session(place).start()).notice).toMatch(/not trusted.*trust$/);
  });

  test('a file that only adds protection needs none', async () => {
    const place = configured({ [PROJECT]: 'guards: { secret: block, credential: { files: [vault.txt] } }' });
    expect((await place.load()).untrusted).toBeUndefined();
  });

  test('it holds for that text in every worktree, until the text changes or it is revoked', async () => {
    const place = configured({ [PROJECT]: text });
    place.git('add', '-A');
    place.git('commit', '-m', 'Start');
    place.git('worktree', 'add', '../second');
    expect((await place.cli(['trust'])).stdout).toContain('guards.shell.mode');
    expect((await place.load({}, join(place.home, 'second'))).config.guards.branch.protected).toEqual(['release']);
    place.write({ [PROJECT]: text.replaceAll('\n', '\r\n') });
    expect((await place.load()).untrusted).toBeUndefined();
    await place.cli(['trust', '--revoke']);
    expect((await place.load()).untrusted).toBeDefined();
    await place.cli(['trust']);
    place.write({ [PROJECT]: `${text}  secret: off\n` });
    expect((await place.load()).config.guards.shell.mode).toBe('block');
  });

  test('it does not pass to another project with the same file', async () => {
    const place = configured({ [PROJECT]: text, '~/other/.worker-mode.yaml': text });
    await place.cli(['trust']);
    expect((await place.load({}, join(place.home, 'other'))).untrusted).toBeDefined();
  });
});

describe('config set, add and unset', () => {
  const read = (place, name) => readFileSync(join(place.project, name), 'utf8');

  test('they keep comments and line endings, and carry trust over', async () => {
    const place = configured({ [PROJECT]: '# Ours\r\nguards:\r\n  branch: warn # on purpose\r\n' });
    await place.cli(['trust']);
    await place.cli(['config', 'add', 'guards.branch.protected', 'release/*']);
    await place.cli(['config', 'set', 'refocus.every', '9']);
    const { config, untrusted } = await place.load();
    expect(untrusted).toBeUndefined();
    expect(config.guards.branch).toMatchObject({ mode: 'warn', protected: ['main', 'master', 'release/*'] });
    expect(config.refocus.every).toBe(9);
    expect(read(place, PROJECT)).toMatch(/^# Ours\r\n.*# on purpose\r\n/s);
    await place.cli(['config', 'unset', 'guards.branch.mode']);
    expect((await place.load()).config.guards.branch.mode).toBe('block');
  });

  test("a password goes to the user's file, and is neither shown nor cached", async () => {
    const place = configured({ [PROJECT]: 'guards: { branch: block }\n' });
    const { stdout } = await place.cli(['config', 'set', 'brain.url', 'http://me:sesame@localhost:1/notes']);
    expect(stdout).toContain('for all your projects');
    expect(read(place, PROJECT)).not.toContain('sesame');
    expect((await place.cli(['config', 'show', '--json'])).json.brain.url).toBe('http://***@localhost:1/notes');
    expect(contentsOf(join(place.stateHome, 'cache'))).not.toContain('sesame');
  });

  test("they say when an untrusted project's file wins all the same", async () => {
    const place = configured({ [PROJECT]: 'guards: { branch: block, kubectl: warn }\n' });
    const set = async (key) => (await place.cli(['config', 'set', key, 'off'])).stderr;
    expect(await set('guards.branch.mode')).toContain('wins in this project');
    expect(await set('guards.kubectl.mode')).not.toContain('wins in this project');
  });

  test('they give no trust that was not there', async () => {
    const place = configured({ [PROJECT]: 'guards: { secret: off }\n' });
    const { stderr } = await place.cli(['config', 'set', '--project', 'refocus.every', '9']);
    expect(stderr).toContain('not trusted');
    expect((await place.load()).config.guards.secret.mode).toBe('block');
  });

  test.each(['123', 'a: b # c', '*.pem'])('the text %j stays text', async (value) => {
    const place = configured({ [USER]: '# Only a comment\n' });
    await place.cli(['config', 'add', 'guards.credential.files', value]);
    expect((await place.load()).config.guards.credential.files).toEqual([value]);
    expect(read(place, '../.worker-mode/config.yaml')).toContain('# Only a comment');
  });

  test.each([
    [['guards.brnch.mode', 'off'], /nearest valid key is "branch"/],
    [['guards.branch.mode', 'maybe'], /"block"/],
    [['fleet.url', 'http://localhost'], /redis:/],
    [['refocus.every.x', '1'], /refocus\.every/],
  ])('set %j is a usage error that changes nothing', async (args, message) => {
    const place = configured({ [USER]: 'refocus: { every: 3 }\n' });
    expect(await place.cli(['config', 'set', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
    expect(read(place, '../.worker-mode/config.yaml')).toBe('refocus: { every: 3 }\n');
  });

  test('show never prints the fleet URL', async () => {
    const place = configured({ [USER]: 'fleet: { url: "redis://:open@127.0.0.1:1" }' });
    const { stdout, json } = await place.cli(['config', 'show', '--json']);
    expect(json.guards.branch.mode).toBe('block');
    expect(stdout).not.toContain('redis://');
  });
});

test('the shipped JSON Schema takes both forms of a guard, and no unknown key', () => {
  const valid = new Ajv({ strict: false }).compile(
    JSON.parse(readFileSync(join(REPO, 'dist/config.schema.json'), 'utf8')),
  );
  expect(valid({ guards: { branch: 'off', secret: { mode: 'warn' } } })).toBe(true);
  expect(valid({ guards: { brnch: 'off' } })).toBe(false);
});

test('a password that a missing space made part of a key is not reported', async () => {
  const place = scratch();
  const password = generate('{{alnum:20}}');
  place.write({ '~/.worker-mode/config.yaml': `fleet: {url:redis://team:${password}@cache.internal}\n` });
  const { stdout, stderr } = await place.cli(['config', 'show']);
  expect(stderr).toContain('unknown key');
  expect(stdout + stderr).not.toContain(password);
});
