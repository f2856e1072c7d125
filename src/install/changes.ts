import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { statOf } from '../system/files.ts';

/** What `init` or `uninstall` does to one file. All are planned before any is made. */
export interface Change {
  path: string;
  /** Undefined removes the file or folder. */
  text?: string;
}

export function actionOf({ path, text }: Change): 'create' | 'update' | 'remove' {
  return text === undefined ? 'remove' : statOf(path) ? 'update' : 'create';
}

/** A write is atomic, follows a symlink and keeps the file's mode. A removal takes its emptied folder along. */
export function applyChange({ path, text }: Change): void {
  if (text === undefined) {
    rmSync(path, { recursive: true, force: true });
    if (isEmptyHarnessFolder(dirname(path))) rmdirSync(dirname(path));
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text);
  }
}

function isEmptyHarnessFolder(folder: string): boolean {
  return /\/\.(?:claude|codex)$/.test(folder) && lstatSync(folder).isDirectory() && readdirSync(folder).length === 0;
}
