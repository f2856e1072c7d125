import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { parseObject } from '../harness/json-lines.ts';
import { quickDigest } from '../system/digest.ts';
import { isWithin, readText, realPath, statOf } from '../system/files.ts';
import { DIST, findDependency, VERSION } from '../system/installation.ts';
import { copyPackage } from './spare-copy.ts';

export const RUNTIME_FOLDER = 'worker-mode-runtime';

/** What `init` leaves for the launcher. Launchers are committed and outlive versions: only ever add to this. */
export interface InstallRecord {
  /** The package that ran `init`. Upgrades arrive there. */
  installed?: string;
  /** A private copy of it, for when `node_modules`, a Node version or the npx cache is deleted. */
  spare: string;
  /** A Node that can run both. */
  node: string;
  driver?: Driver;
}

/** The native module of the store. */
interface Driver {
  folder: string;
  file: string;
  /** Changes when the file is built or installed again. */
  stamp: number;
  /** The major versions of Node that can load it. */
  from: number;
  to?: number;
}

/**
 * Records this package in `parent` and keeps a spare copy there. A record for all users names the spare alone: they
 * may not be able to read the original, and its owner could change what they run.
 */
export function recordPackage(parent: string, forAllUsers: boolean): void {
  const runtime = join(parent, RUNTIME_FOLDER);
  const installed = realPath(dirname(DIST));
  if (isWithin(installed, realPath(runtime))) return;

  const file = join(runtime, 'record.json');
  const { node, driver } = nodeAndDriver(installed, parseObject(readText(file) ?? '') ?? {});
  const build = [installed, statSync(join(DIST, 'pipeline.cjs')).ctimeMs, driver?.stamp];
  const spare = join(runtime, `${VERSION}-${quickDigest(build.join())}`);
  const record: InstallRecord = { installed: forAllUsers ? undefined : installed, spare, node, driver };

  mkdirSync(runtime, { recursive: true, mode: forAllUsers ? 0o755 : 0o700 });
  copyPackage(installed, spare);
  writeFileAtomic.sync(file, `${JSON.stringify(record, null, 2)}\n`);
  for (const name of readdirSync(runtime)) {
    const isOldSpare = name !== basename(spare) && /-[\da-f]{16}$/.test(name);
    if (isOldSpare) rmSync(join(runtime, name), { recursive: true, force: true });
  }
}

function nodeAndDriver(installed: string, before: Partial<InstallRecord>): Pick<InstallRecord, 'node' | 'driver'> {
  const driver = driverOf(installed);
  // Running `init` under another Node does not change which one the module was built for.
  const isSame = before.driver?.file === driver?.file && before.driver?.stamp === driver?.stamp;
  if (driver && isSame && before.node && statOf(before.node)) return { node: before.node, driver: before.driver };
  return { node: process.execPath, driver };
}

function driverOf(installed: string): Driver | undefined {
  const folder = findDependency('better-sqlite3', installed);
  if (!folder) return undefined;
  const manifest = join(folder, 'package.json');
  const major = Number.parseInt(process.versions.node, 10);
  // Version 12 is compiled for one Node. Version 13 comes with modules that run on any from 22.
  const portable = Number.parseInt(JSON.parse(readText(manifest) ?? '').version, 10) > 12;
  const file = portable ? manifest : join(folder, 'build/Release/better_sqlite3.node');
  const stamp = statOf(file)?.ctimeMs;
  const majors = portable ? { from: 22 } : { from: major, to: major };
  return stamp === undefined ? undefined : { folder, file, stamp, ...majors };
}
