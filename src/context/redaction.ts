import type { Feature } from '../pipeline/feature.ts';

export const redaction: Feature = { id: 'redaction', on: {} };
