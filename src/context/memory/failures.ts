import type { Store } from '../../store/store.ts';
import { DAY, MINUTE } from '../../text/duration.ts';

const KEPT = { perProgram: 5, perProject: 200 };
/** For how long after a failure a success is taken to have something to do with it. */
const WATCHED_FOR = 15 * MINUTE;
const REMEMBERED_FOR = 30 * DAY;

export interface Failure {
  id: number;
  program: string;
  command: string;
  error: string;
  /** What worked next, when that could be told. */
  fix: string | null;
  at: number;
}

/** A failure whose actor may be about to find the way round it. */
export interface WatchedFailure extends Failure {
  /** The program and its arguments. */
  words: string[];
  /** The commands that have worked since. Null once too much has changed to tell what helped. */
  steps: string[] | null;
}

type NewFailure = Omit<WatchedFailure, 'id' | 'fix' | 'steps'> & { project: string; actor: string };

export function recordFailure(store: Store, failure: NewFailure): void {
  const values = { ...failure, words: JSON.stringify(failure.words) };
  store.transaction(() => {
    // What worked for one error says nothing about another.
    store.run(
      `INSERT INTO failures VALUES (NULL, @project, @program, @command, @words, @error, NULL, @at, @actor, '[]')
       ON CONFLICT DO UPDATE
       SET fix = iif(error = @error, fix, NULL), error = @error, at = @at, watcher = @actor, steps = '[]'`,
      values,
    );
    const beyond = (limit: number, condition: string): string =>
      `DELETE FROM failures WHERE id IN (
         SELECT id FROM failures WHERE ${condition}
         ORDER BY command = @command DESC, fix IS NULL, at DESC, id DESC LIMIT -1 OFFSET ${limit})`;
    store.run(beyond(KEPT.perProgram, 'project = @project AND program = @program'), values);
    store.run(beyond(KEPT.perProject, 'project = @project'), values);
  });
}

/** Those with a fix first, then the newest. */
export function listFailures(store: Store, project: string, now: number, programs?: readonly string[]): Failure[] {
  return store.all<Failure>(
    `SELECT id, program, command, error, fix, at FROM failures
     WHERE project = @project AND at >= @since ${programs ? 'AND program IN (SELECT value FROM json_each(@programs))' : ''}
     ORDER BY fix IS NULL, at DESC, id DESC`,
    { project, since: now - REMEMBERED_FOR, programs: JSON.stringify(programs) },
  );
}

export function watchedFailures(store: Store, project: string, actor: string, now: number): WatchedFailure[] {
  return store
    .all<Failure & { words: string; steps: string | null }>(
      'SELECT * FROM failures WHERE watcher = ? AND project = ? AND at >= ?',
      [actor, project, now - WATCHED_FOR],
    )
    .map((row) => ({ ...row, words: JSON.parse(row.words), steps: JSON.parse(row.steps ?? 'null') }));
}

/** By the text alone, so that most commands that worked need not be parsed. */
export function mentionsUnfixed(store: Store, project: string, shell: string): boolean {
  return !!store.get('SELECT 1 FROM failures WHERE project = ? AND fix IS NULL AND instr(?, program)', project, shell);
}

export function setSteps(store: Store, id: number, steps: readonly string[] | null): void {
  store.run('UPDATE failures SET steps = ? WHERE id = ?', steps && JSON.stringify(steps), id);
}

export function setFix(store: Store, id: number, fix: string): void {
  store.run('UPDATE failures SET fix = ?, watcher = NULL WHERE id = ?', fix, id);
}

/** For a command that works again with nothing to learn from it. A fix from an earlier time is still worth having. */
export function dropUnfixed(store: Store, project: string, command: string): void {
  store.run('DELETE FROM failures WHERE project = ? AND command = ? AND fix IS NULL', project, command);
}

/** How many were removed. */
export function clearFailures(store: Store, project: string, program?: string): number {
  const sql = 'DELETE FROM failures WHERE project = @project AND (@program IS NULL OR program = @program)';
  return store.run(sql, { project, program }).changes;
}
