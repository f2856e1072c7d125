import { relative } from 'node:path';
import { isWithin, realPath, statOf } from '../../system/files.ts';
import { discardOf } from '../destructive/discards.ts';
import { type GitCall, gitOptions, repositoryOf } from '../git/call.ts';
import type { GitQueries } from '../git/queries.ts';
import { changedFiles, cleanedPaths } from '../git/status.ts';
import type { Step } from '../git/steps.ts';
import type { OwnFile, OwnFiles } from './own-files.ts';

interface Reverted {
  file: OwnFile;
  text: string;
}

/** Our files that git would take back to the last commit, as it does with hooks that nobody has committed yet. */
export function revertedFiles({ command }: Step, call: GitCall, own: OwnFiles, git: GitQueries): Reverted[] {
  if (!/^(?:stash|clean|reset|checkout|switch|restore)$/.test(call.subcommand)) return [];
  const worktree = call.folderKnown && statOf(call.folder) && repositoryOf(call)?.worktree;
  const files = worktree ? own.below(worktree).filter(({ path }) => isWithin(path, worktree)) : [];
  if (!worktree || files.length === 0) return [];
  if (call.subcommand === 'clean') {
    const cleaned = cleanedPaths(call, git)?.map(realPath) ?? [];
    return files.filter(({ path }) => cleaned.some((top) => isWithin(path, top))).map((file) => ({ file, text: '' }));
  }

  const options = gitOptions(call, ['-m', '--message'], ['--include-untracked', '--all']);
  const [action = 'push'] = options.separator === 0 ? [] : options.operands.map(({ text }) => text);
  const stashes = call.subcommand === 'stash' && (action === 'push' || action === 'save');
  const stashed = action === 'save' ? [] : options.operands.slice(options.separator === 0 ? 0 : 1);
  const words = stashes ? stashed : discardOf(call, command, git)?.pathspecs;
  if (!words) return [];
  const pathspecs = words.every(({ known }) => known) ? words.map(({ text }) => text) : [];
  const ignored = stashes && options.has('-a', '--all');
  const takesUntracked = ignored || (stashes && options.has('-u', '--include-untracked'));
  const changed = changedFiles(git, worktree, pathspecs.length > 0 ? { folder: call.folder, pathspecs } : undefined);

  return files.flatMap((file) => {
    const change = changed?.find(({ path }) => path === file.path);
    const goes = change ? takesUntracked || !change.untracked : ignored && pathspecs.length === 0;
    if (!goes) return [];
    return [{ file, text: git.ask(worktree, ['cat-file', 'blob', `HEAD:${relative(worktree, file.path)}`]) ?? '' }];
  });
}
