import { contextTables } from './tables/context.ts';
import { coordinationTables } from './tables/coordination.ts';
import { headlessTables } from './tables/headless.ts';
import { pipelineTables } from './tables/pipeline.ts';
import { retryTables } from './tables/retry.ts';

export const TABLES = [pipelineTables, retryTables, contextTables, coordinationTables, headlessTables];

/** Entry N takes a store from format N to N + 1. A released entry never changes: add another. */
export const MIGRATIONS: readonly string[] = [TABLES.map((tables) => tables.create).join('\n')];
