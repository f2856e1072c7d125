import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { quickDigest } from '../system/digest.ts';
import { isWithin, readText, realPath } from '../system/files.ts';
import { DIST, VERSION } from '../system/installation.ts';
import { copyPackage, findDependency } from './spare-copy.ts';

export const RUNTIME_FOLDER = 'worker-mode-runtime';

/** What `init` leaves for the launcher. Launchers are committed and outlive versions: only ever add to this. */
export interface InstallRecord {
  /** The package that ran `init`. Upgrades arrive there. */
  installed?: string;
  /** A private copy of it, for when `node_modules`, a Node version or the npx cache is deleted. */
  spare: string;
  /** Tells whether `installed` has been installed again since. */
  stamp: number;
  node: string;
  /** The versions of Node that can load its native module. */
  majors: { from: number; to?: number };
}

/**
 * Records this package in `parent` and keeps a spare copy there. A record for all users names the spare alone: they
 * may not be able to read the original, and its owner could change what they run.
 */
export function recordPackage(parent: string, forAllUsers: boolean): void {
  const runtime = join(parent, RUNTIME_FOLDER);
  const installed = realPath(dirname(DIST));
  if (isWithin(installed, realPath(runtime))) return;

  const stamp = statSync(join(DIST, 'pipeline.cjs')).ctimeMs;
  const driver = findDependency('better-sqlite3', installed);
  const spare = join(runtime, `${VERSION}-${quickDigest([installed, stamp, process.versions.modules].join())}`);
  const major = Number.parseInt(process.versions.node, 10);
  // Version 12 is compiled for one Node; 13 runs on any from 22.
  const portable = driver && Number.parseInt(JSON.parse(readText(join(driver, 'package.json')) ?? '').version, 10) > 12;
  const record: InstallRecord = {
    installed: forAllUsers ? undefined : installed,
    spare,
    stamp,
    node: process.execPath,
    majors: portable ? { from: 22 } : { from: major, to: major },
  };

  mkdirSync(runtime, { recursive: true, mode: forAllUsers ? 0o755 : 0o700 });
  copyPackage(installed, spare);
  writeFileAtomic.sync(join(runtime, 'record.json'), `${JSON.stringify(record, null, 2)}\n`);
  for (const name of readdirSync(runtime)) {
    const isOldSpare = name !== basename(spare) && /-[\da-f]{16}$/.test(name);
    if (isOldSpare) rmSync(join(runtime, name), { recursive: true, force: true });
  }
}
