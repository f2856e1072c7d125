import type { Store } from '../store/store.ts';

export function isGranted(store: Store, project: string, rule: string, now: number): boolean {
  return !!store.get('SELECT 1 FROM grants WHERE project = ? AND rule = ? AND until > ?', project, rule, now);
}
