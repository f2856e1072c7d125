/** What a command would do to a branch, protected or not. */
export interface Change {
  kind: 'commit' | 'merge' | 'rewrite' | 'push' | 'force-push' | 'delete';
  /** For a push, its name on the remote. */
  branch: string;
  /** A force push that overwrites whatever the remote holds. */
  unleased?: boolean;
  /** Asked only for a protected branch, since it may cost a process. */
  harmless?(): boolean;
}
