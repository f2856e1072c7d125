import type { HookContext, Outcome } from '../pipeline/feature.ts';

/** A pane's place in the team. */
export interface Seat {
  address: string;
}

/** Records that the session is live. Only a pane (or a pane's subagent) gets a seat. */
export function attend({ event }: HookContext, kind: 'pane' | 'worker', _run?: string): Outcome & { seat?: Seat } {
  return kind === 'pane' ? { seat: { address: event.sessionId } } : {};
}
