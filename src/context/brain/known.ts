import type { HookContext } from '../../pipeline/feature.ts';

type Session = Pick<HookContext, 'store' | 'project' | 'event' | 'now'>;

/** The version of each note that a session has been given or pointed to, by the note's name. */
export function knownNotes({ store, project, event }: Session): Map<string, string> {
  const rows = store.all<{ note: string; digest: string }>(
    'SELECT note, digest FROM brain_known WHERE project = ? AND session = ?',
    [project.id, event.sessionId],
  );
  return new Map(rows.map(({ note, digest }) => [note, digest]));
}

export function markKnown({ store, project, event, now }: Session, note: string, digest: string): void {
  store.run('REPLACE INTO brain_known VALUES (?, ?, ?, ?, ?)', [project.id, note, event.sessionId, digest, now]);
}
