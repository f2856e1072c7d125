import { DAY } from '../../text/duration.ts';
import type { Tables } from './tables.ts';

export const contextTables: Tables = {
  create: `
    CREATE TABLE context_shown (
      actor TEXT NOT NULL, item TEXT NOT NULL, times INTEGER NOT NULL, call INTEGER, at INTEGER NOT NULL,
      PRIMARY KEY (actor, item)
    ) WITHOUT ROWID;
    CREATE TABLE enforcements (
      id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, text TEXT NOT NULL, every INTEGER NOT NULL, matcher TEXT
    );
    CREATE INDEX enforcements_by_project ON enforcements (project);
    CREATE TABLE failures (
      id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, program TEXT NOT NULL, command TEXT NOT NULL,
      words TEXT NOT NULL, error TEXT NOT NULL, fix TEXT, at INTEGER NOT NULL, watcher TEXT, steps TEXT,
      UNIQUE (project, program, command)
    );
    CREATE INDEX failures_by_watcher ON failures (watcher) WHERE watcher IS NOT NULL;
    CREATE TABLE brain_due (
      id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, text TEXT NOT NULL, at INTEGER NOT NULL
    );
    CREATE INDEX brain_due_by_session ON brain_due (session);
    CREATE TABLE brain_known (
      session TEXT NOT NULL, note TEXT NOT NULL, digest TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (session, note)
    ) WITHOUT ROWID;
    CREATE TABLE fleet_seats (
      server TEXT PRIMARY KEY, seat TEXT NOT NULL, asked INTEGER NOT NULL, failures INTEGER NOT NULL, outage TEXT
    ) WITHOUT ROWID;`,
  prune: [
    `DELETE FROM context_shown WHERE at < @now - ${30 * DAY}`,
    `DELETE FROM failures WHERE at < @now - ${30 * DAY}`,
    // A session that comes back starts again, and is given the notes anew.
    `DELETE FROM brain_due WHERE at < @now - ${30 * DAY}`,
    `DELETE FROM brain_known WHERE at < @now - ${30 * DAY}`,
    `DELETE FROM fleet_seats WHERE asked < @now - ${30 * DAY}`,
  ],
};
