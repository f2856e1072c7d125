import { createRequire } from 'node:module';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../errors.ts';

export function connect(path: string, timeout: number): BetterSqlite3.Database {
  const load = createRequire(import.meta.filename);
  try {
    const { version } = load('better-sqlite3/package.json') as { version: string };
    if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
      throw new Error(`version ${version} crashes on Node ${process.versions.node}`);
    }
    const Database = load('better-sqlite3') as typeof BetterSqlite3;
    return new Database(path, { timeout });
  } catch (error) {
    if (error instanceof Error && error.name === 'SqliteError') throw error;
    throw new Error(
      `better-sqlite3 does not load (${messageOf(error).split('\n')[0]}). Install worker-mode again with this Node`,
      { cause: error },
    );
  }
}
