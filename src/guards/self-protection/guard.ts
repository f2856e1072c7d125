import type { Guard } from '../../pipeline/feature.ts';

export const selfProtectionGuard: Guard = { id: 'self-protection', rules: {}, on: {} };
