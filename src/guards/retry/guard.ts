import type { Guard } from '../../pipeline/feature.ts';

export const retryGuard: Guard = { id: 'retry', rules: {}, on: {} };
