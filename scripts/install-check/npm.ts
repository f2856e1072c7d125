import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../src/system/environment.ts';
import { REPO, run } from './machine.ts';

/** What npm would otherwise look for in the scratch home or prefix: the registry, certificates, build settings. */
const CARRIED = ['userconfig', 'globalconfig', 'cache'];

/** What npm sets for the script that runs us, and which would point a nested npm at this checkout. */
const OF_THIS_RUN = /^(?:INIT_CWD|npm_(?!config_)|npm_config_(?:(?:local_|global_)?prefix|call|package)$)/i;

/** The environment for npm on a scratch machine: this machine's own npm settings, and no more of the checkout's. */
export async function npmEnvironment(root: string, reuseDriver: boolean): Promise<Environment> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name)));
  env.PATH = env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(delimiter);
  for (const key of CARRIED) {
    env[`npm_config_${key}`] = (await run('npm', ['config', 'get', key], root, process.env)).trim();
  }
  if (reuseDriver) env.npm_config_better_sqlite3_local_prebuilds = await offerDriver(join(root, 'prebuilds'));
  return env;
}

// Where no prebuilt binary can be downloaded, better-sqlite3 12 compiles for minutes, four times over the three routes.
// Its install script still runs each time, but finds the binary that `npm ci` made for the checkout. That binary is
// named by version and Node, so any other version that npm picks is downloaded or compiled as usual.
async function offerDriver(folder: string): Promise<string> {
  const driver = join(REPO, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(driver, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  mkdirSync(folder);
  if (await loads(driver)) {
    await run('tar', ['-czf', join(folder, name), 'build/Release/better_sqlite3.node'], driver, process.env);
  }
  return folder;
}

function loads(driver: string): Promise<boolean> {
  return run(process.execPath, ['-e', "require('./build/Release/better_sqlite3.node')"], driver, {}).then(
    () => true,
    () => false,
  );
}
