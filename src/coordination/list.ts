import type { CoordinationFeature } from '../pipeline/feature.ts';

/** Panes only. Being in this list is what turns a feature off in a worker. */
export const COORDINATION_FEATURES: readonly CoordinationFeature[] = [];
