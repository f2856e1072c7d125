import type { CoordinationFeature } from '../pipeline/feature.ts';
import { broadcasts } from './broadcasts/feature.ts';
import { inbox } from './inbox/feature.ts';
import { subagentRule } from './subagent-rule.ts';

/** Panes only. Being in this list is what turns a feature off in a worker. */
export const COORDINATION_FEATURES: readonly CoordinationFeature[] = [subagentRule, inbox, broadcasts];
