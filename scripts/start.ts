// `npm start -- PROJECT` sets up a project. Bare `npm start` shows the hooks at work in a throwaway one.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { warn } from '../src/cli/terminal.ts';
import { findProject } from '../src/project/repository.ts';
import { expandHome } from '../src/system/environment.ts';
import { statOf } from '../src/system/files.ts';
import { CLI_FILE } from '../src/system/installation.ts';
import { showDemo } from './demo.ts';

const USAGE = 'Usage: npm start [-- PROJECT [--scope SCOPE] [--harness claude|codex]]';
const [project, ...initOptions] = process.argv.slice(2);

if (project === '--help' || project === '-h') console.log(USAGE);
else process.exitCode = project === undefined ? showDemo() : setUp(project);

function setUp(written: string): number {
  // npm runs a script in the package's folder, and keeps the caller's in INIT_CWD.
  const folder = resolve(process.env.INIT_CWD ?? '.', expandHome(written, process.env));
  if (!written || !statOf(folder)?.isDirectory()) {
    warn(`${written ? folder : 'An empty name'} is not a folder.\n${USAGE}`);
    return 2;
  }
  const cwd = findProject(folder).root;
  const run = (...args: string[]): number => {
    console.log(`\n$ worker-mode ${args.join(' ')}   (in ${cwd})`);
    return spawnSync(process.execPath, [CLI_FILE, ...args], { cwd, stdio: 'inherit' }).status ?? 1;
  };
  return run('init', ...initOptions) || (initOptions.includes('--dry-run') ? 0 : run('doctor'));
}
