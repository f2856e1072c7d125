import type { Guard } from '../../pipeline/feature.ts';

export const productionGuard: Guard = { id: 'production', rules: {}, on: {} };
