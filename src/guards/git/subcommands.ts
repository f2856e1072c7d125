/** They change no branch and no file of the checkout, whatever their options. */
const READING =
  /^(?:status|diff(?:-\w+)?|log|show(?:-\w+)?|grep|blame|ls-\w+|rev-\w+|check-[\w-]+|cat-file|describe|shortlog|merge-base|for-each-ref|name-rev|range-diff|count-objects|cherry|fsck|help|version|var)$/;

const WRITING =
  /^(?:add|am|apply|archive|bisect|branch|bundle|checkout(?:-index)?|cherry-pick|clean|clone|commit|config|fetch|filter-branch|format-patch|gc|init|merge|mv|notes|prune|pull|push|read-tree|rebase|reflog|remote|reset|restore|revert|rm|sparse-checkout|stash|submodule|switch|symbolic-ref|tag|update-\w+|worktree)$/;

export function onlyReads(subcommand: string): boolean {
  return READING.test(subcommand);
}

/** git ignores an alias that has the name of one of its commands. */
export function mayBeAlias(subcommand: string): boolean {
  return !READING.test(subcommand) && !WRITING.test(subcommand);
}
