import type { Tables } from './tables.ts';

export const headlessTables: Tables = { create: '', prune: [] };
