import type { Tables } from './tables.ts';

export const coordinationTables: Tables = { create: '', prune: [] };
