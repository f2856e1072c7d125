import { resolve } from 'node:path';
import { gitOptions, readGitCall } from '../git/call.ts';
import type { GitQueries } from '../git/queries.ts';
import type { Effect } from './effect.ts';

const SELECTING = /^(?:-[cdikmo]|--(?:cached|deleted|ignored|modified|others|directory|exclude(?:-standard)?)|-x)$/;

/** A deletion that `git ls-files` feeds, as one for each file that git lists now. Any other effect stays as it is. */
export function withListedFiles(effect: Effect, git: GitQueries): Effect[] {
  const source = effect.kind === 'delete' && !effect.byGit ? effect.unknown?.source : undefined;
  const call = source && readGitCall(source);
  if (call?.subcommand !== 'ls-files' || !call.folderKnown || !call.args.every(({ known }) => known)) {
    return [effect];
  }
  const { given, operands } = gitOptions(call, ['-x', '--exclude']);
  const flags = given.flatMap(({ name, value }) =>
    SELECTING.test(name) ? [name, ...(value ? [value.text] : [])] : [],
  );
  const files = git.list(call.folder, ['ls-files', '-z', ...flags, '--', ...operands.map(({ text }) => text)]);
  const { kind, recursive } = effect;
  return files?.map((file) => ({ path: resolve(call.folder, file), origin: 'matched', kind, recursive })) ?? [effect];
}
