import type { Tables } from './tables.ts';

export const contextTables: Tables = { create: '', prune: [] };
