import { basename, dirname, join } from 'node:path';
import { realPath } from '../../system/files.ts';
import type { Effect } from './effect.ts';

/** The real path that an effect lands on. Deleting or moving a symlink leaves what it points to alone. */
export function locate({ path, kind, followsLink }: Effect): string {
  const onLink = (kind === 'delete' || kind === 'move') && !followsLink;
  return onLink ? join(realPath(dirname(path)), basename(path)) : realPath(path);
}
