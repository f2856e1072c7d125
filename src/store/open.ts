import { closeSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from 'better-sqlite3';
import { codeOf } from '../errors.ts';
import { statOf } from '../system/files.ts';
import { connect } from './driver.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_HEADER = 'SQLite format 3\0';
const LONGEST_LOG = 256 * 1024;

export function openDatabase(path: string, patience: number): Database {
  claimFile(path);
  const database = connect(path, patience);
  try {
    if (knownVersion(database) < MIGRATIONS.length) migrate(database, patience);
    database.exec('PRAGMA synchronous = NORMAL');
    if ((statOf(`${path}-wal`)?.size ?? 0) > LONGEST_LOG) emptyLog(database, patience);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function claimFile(path: string): void {
  if (!statOf(path)) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Created here for its mode, which SQLite then gives to the files beside it.
  const file = openSync(path, 'a+', 0o600);
  const header = Buffer.alloc(SQLITE_HEADER.length);
  const size = readSync(file, header, 0, header.length, 0);
  closeSync(file);
  // With a write-ahead log beside it, SQLite would not notice a damaged file, and would write over it.
  if (size > 0 && header.toString('latin1') !== SQLITE_HEADER) {
    throw new Error('the file is damaged or is not a database. Move it aside to start an empty store');
  }
}

function knownVersion(database: Database): number {
  const version = database.pragma('user_version', { simple: true }) as number;
  if (version <= MIGRATIONS.length) return version;
  throw new Error(`a newer worker-mode wrote it (format ${version}; this one reads ${MIGRATIONS.length}). Upgrade`);
}

function migrate(database: Database, patience: number): void {
  useWriteAheadLog(database, patience);
  database
    .transaction(() => {
      // Read again under the lock: another process may have migrated since.
      for (const migration of MIGRATIONS.slice(knownVersion(database))) database.exec(migration);
      database.pragma(`user_version = ${MIGRATIONS.length}`);
    })
    .immediate();
}

// This pragma ignores the busy timeout when processes race to create the file.
function useWriteAheadLog(database: Database, patience: number): void {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!codeOf(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

// A hook exits without closing, to skip the disk syncs of a checkpoint. The next one has to read the whole log,
// so it is kept short. When others are using it, a later hook will get to it.
function emptyLog(database: Database, patience: number): void {
  database.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${patience}`);
}
