import type { Store } from '../store/store.ts';
import { formatDuration } from '../text/duration.ts';
import { addToLog } from './log.ts';

/** The operator's unlock of one rule in one project. */
export interface Grant {
  project: string;
  rule: string;
  until: number;
}

export function isGranted(store: Store, project: string, rule: string, now: number): boolean {
  return !!store.get('SELECT 1 FROM grants WHERE project = ? AND rule = ? AND until > ?', project, rule, now);
}

export function listGrants(store: Store, project: string, now: number): Grant[] {
  return store.all<Grant>('SELECT * FROM grants WHERE project = ? AND until > ? ORDER BY until', project, now);
}

export function addGrant(store: Store, { project, rule, until }: Grant, now: number): void {
  store.transaction(() => {
    store.run('REPLACE INTO grants VALUES (?, ?, ?)', project, rule, until);
    addToLog(store, { at: now, kind: 'grant', rule, project, detail: `Allowed for ${formatDuration(until - now)}.` });
  });
}

/** False when there was no such grant. */
export function revokeGrant(store: Store, project: string, rule: string, now: number): boolean {
  return store.transaction(() => {
    const { changes } = store.run(
      'DELETE FROM grants WHERE project = ? AND rule = ? AND until > ?',
      project,
      rule,
      now,
    );
    if (changes > 0) addToLog(store, { at: now, kind: 'revoke', rule, project, detail: 'The grant was revoked.' });
    return changes > 0;
  });
}
