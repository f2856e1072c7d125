import type { Guard } from '../../pipeline/feature.ts';

export const credentialGuard: Guard = { id: 'credential', rules: {}, on: {} };
