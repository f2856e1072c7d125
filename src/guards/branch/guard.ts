import type { Guard } from '../../pipeline/feature.ts';

export const branchGuard: Guard = { id: 'branch', rules: {}, on: {} };
