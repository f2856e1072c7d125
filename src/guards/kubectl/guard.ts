import type { Guard } from '../../pipeline/feature.ts';

export const kubectlGuard: Guard = { id: 'kubectl', rules: {}, on: {} };
