import type { Guard } from '../../pipeline/feature.ts';

export const secretGuard: Guard = { id: 'secret', rules: {}, on: {} };
