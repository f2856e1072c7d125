import type { FileEdit } from '../../pipeline/event.ts';

const FILE_HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;

/** An `apply_patch` text as the writes, edits and deletions it makes. Each run of changed lines is one edit. */
export function patchEdits(patch: string): FileEdit[] {
  const edits: FileEdit[] = [];
  let path = '';
  let open: FileEdit | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const [, action, named] = FILE_HEADER.exec(line) ?? [];
    if (named) {
      if (action === 'Move to') edits.push({ path, kind: 'delete', text: '' });
      path = named.trim();
      open = action === 'Update File' ? undefined : startEdit(action, path);
      if (open) edits.push(open);
    } else if (path && (line.startsWith('+') || line.startsWith('-'))) {
      if (!open) {
        open = startEdit('Update File', path);
        edits.push(open);
      }
      if (line.startsWith('+')) open.text += `${line.slice(1)}\n`;
      else open.oldText = `${open.oldText ?? ''}${line.slice(1)}\n`;
    } else {
      open = undefined;
    }
  }
  return edits;
}

function startEdit(action: string | undefined, path: string): FileEdit {
  return { path, kind: action === 'Add File' ? 'write' : action === 'Delete File' ? 'delete' : 'edit', text: '' };
}
