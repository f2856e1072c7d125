import type { Feature } from '../pipeline/feature.ts';
import { redaction } from './redaction.ts';

/** Always on. Redaction comes first, so that the others see only redacted output. */
export const CONTEXT_FEATURES: readonly Feature[] = [redaction];
