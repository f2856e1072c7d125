import type { Tables } from './tables.ts';

export const retryTables: Tables = { create: '', prune: [] };
