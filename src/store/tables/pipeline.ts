import { DAY } from '../../text/duration.ts';
import type { Tables } from './tables.ts';

const LOG_ROWS = 100_000;

export const pipelineTables: Tables = {
  create: `
    CREATE TABLE showings (key TEXT PRIMARY KEY, pid INTEGER, at INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE arrivals (digest TEXT PRIMARY KEY, registration TEXT NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE tool_calls (
      actor TEXT PRIMARY KEY, count INTEGER NOT NULL, recent TEXT NOT NULL, at INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE log (
      id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, kind TEXT NOT NULL, rule TEXT NOT NULL,
      project TEXT NOT NULL, session TEXT, agent TEXT, run TEXT, tool TEXT, call TEXT, detail TEXT NOT NULL
    );
    CREATE UNIQUE INDEX log_by_call ON log (session, call, rule, kind);
    CREATE TABLE grants (
      project TEXT NOT NULL, rule TEXT NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (project, rule)
    ) WITHOUT ROWID;
    CREATE TABLE chores (name TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;`,
  prune: [
    `DELETE FROM showings WHERE at < @now - ${DAY}`,
    `DELETE FROM arrivals WHERE at < @now - ${DAY}`,
    `DELETE FROM tool_calls WHERE at < @now - ${30 * DAY}`,
    `DELETE FROM log WHERE at < @now - ${90 * DAY} OR id <= (SELECT max(id) FROM log) - ${LOG_ROWS}`,
    'DELETE FROM grants WHERE until < @now',
  ],
};
