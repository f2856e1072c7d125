import type { Config, GuardId } from '../config/schema.ts';
import type { Project } from '../project/repository.ts';
import type { Seat } from '../sessions/attend.ts';
import type { Script } from '../shell/script.ts';
import type { Store } from '../store/store.ts';
import type { Environment } from '../system/environment.ts';
import type { EventName, HookEvent } from './event.ts';

export interface HookContext {
  event: HookEvent;
  config: Config;
  project: Project;
  /** Without the variables that would give the mode away. */
  env: Environment;
  now: number;
  /** Opens at its first use. Let its errors through: the pipeline reports them, and blocks nothing for them. */
  store: Store;
  /** The session, or one subagent of it: the key for state that they must not share. */
  actor: string;
  /** The tool's shell command, parsed once. No commands for other tools. */
  script(): Script;
  /** How many tool calls this actor has made. On PreToolUse it counts this one, once however often it arrives. */
  toolCalls(): number;
  /** Whether another registration of our hooks has taken this event, and does what must be done only once. */
  isTwin(): boolean;
  /** What has been refused so far in this event. */
  refusals: readonly Refusal[];
  /** The call is only being judged (`explain`, the API): store nothing and run no script. */
  dryRun: boolean;
}

/** Features return values; only the pipeline prints, exits, logs and catches. */
export interface Outcome {
  /** They block a PreToolUse or a prompt. After a tool, they reach the model as feedback. */
  refusals?: Refusal[];
  /** For the model. On Stop, any note holds the session. */
  notes?: Note[];
  /** For the operator. The same text is shown once in a session. */
  notices?: string[];
  /** Replaces the tool's output, in the same shape. Later features see it as `event.output`. */
  output?: unknown;
}

export interface Refusal {
  /** `guard.name`. */
  rule: string;
  /** What the call would do, as a sentence. Never a secret. */
  found: string;
  /** What to do instead, as a sentence. The other guards must allow it. */
  route: string;
  /** What the operator can do about it. A guard's refusal defaults to `allow` and the guard's mode. */
  operator?: string;
  /** Also stop the turn (in a subagent, the subagent). */
  endTurn?: boolean;
}

/** The order in which notes get the event's room. */
export const PRIORITIES = [
  'warning',
  'claim',
  'critical',
  'inbox',
  'ledger',
  'refocus',
  'condition',
  'enforcement',
  'broadcast',
  'brain',
  'memory',
] as const;

export interface Note {
  priority: (typeof PRIORITIES)[number];
  /** Emitted whole or not at all, so keep it within `LIMITS.eventCharacters`. */
  text: string;
  /**
   * Names this showing, so that of the hooks that offer it at once only one emits it. It is remembered for a day:
   * a repeat needs another key.
   */
  key?: string;
  /** Runs in a transaction after the text was emitted. Only here may it be marked as shown. */
  shown?(): void;
}

export interface Feature<Context = HookContext> {
  id: string;
  on: { [Name in EventName]?: (context: Context) => Outcome | undefined | Promise<Outcome | undefined> };
}

export interface Guard extends Feature {
  id: GuardId;
  /** Each rule id with a line on what it refuses. */
  rules: Readonly<Record<string, string>>;
}

export interface PaneContext extends HookContext {
  seat: Seat;
}

export interface CoordinationFeature extends Feature<PaneContext> {
  /** Also runs for a pane's subagents, which consume nothing: for refusals only. */
  subagents?: true;
}
