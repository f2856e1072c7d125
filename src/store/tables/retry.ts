import { DAY } from '../../text/duration.ts';
import type { Tables } from './tables.ts';

export const retryTables: Tables = {
  create: `
    CREATE TABLE retry_streaks (
      actor TEXT NOT NULL, call TEXT NOT NULL, cause TEXT NOT NULL, failures INTEGER NOT NULL,
      blocked INTEGER NOT NULL, counted TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (actor, call)
    ) WITHOUT ROWID;`,
  // A day is the longest cool-down that the config takes.
  prune: [`DELETE FROM retry_streaks WHERE at < @now - ${DAY}`],
};
