import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const REPO = resolve(import.meta.dirname, '../..');
export const CLI = join(REPO, 'dist/worker-mode.cjs');
export const HARNESS_BIN = join(REPO, 'test/harnesses/node_modules/.bin');

/** A scratch home and git project that is removed when the current test ends. */
export function scratch(options?) {
  const place = createScratch(options);
  onTestFinished(place.remove);
  return place;
}

/** The same, for `beforeAll`: call `remove` yourself. Its environment inherits nothing but PATH. */
export function createScratch({ project: projectPath = 'project', branch = 'work' } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'worker-mode-')));
  const home = join(root, 'home');
  const project = join(home, projectPath);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: join(root, 'tmp'), LANG: 'C.UTF-8' };
  for (const folder of [project, env.TMPDIR]) mkdirSync(folder, { recursive: true });

  /** Paths are relative to the project, or start with `~/`. */
  const write = (files) => {
    for (const [name, content] of Object.entries(files)) {
      const path = resolve(project, name.replace(/^~/, home));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  };
  const git = (...args) => execFileSync('git', args, { cwd: project, env, stdio: 'pipe', encoding: 'utf8' });
  const run = (program, args, options = {}) =>
    runProcess(program, args, { cwd: project, ...options, env: { ...env, ...options.env } });

  write({ '~/.gitconfig': '[user]\n  name = Dev\n  email = dev@example.com\n' });
  git('init', '-b', branch);
  return {
    root,
    home,
    project,
    stateHome: join(home, '.worker-mode'),
    env,
    write,
    git,
    run,
    cli: (args, options?) => run(process.execPath, [CLI, ...args], options),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export function runProcess(program, args, { input = '', ...options }) {
  return new Promise((done, fail) => {
    const child = spawn(program, args, options);
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        text[name] += chunk;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    child.on('error', fail).on('close', (code, signal) =>
      done({
        code,
        signal,
        ...text,
        get json() {
          return JSON.parse(text.stdout);
        },
      }),
    );
  });
}
