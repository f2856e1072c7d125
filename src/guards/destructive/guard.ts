import type { Guard } from '../../pipeline/feature.ts';

export const destructiveGuard: Guard = { id: 'destructive', rules: {}, on: {} };
