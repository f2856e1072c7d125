import type { Guard } from '../../pipeline/feature.ts';

export const conditionsGuard: Guard = { id: 'conditions', rules: {}, on: {} };
