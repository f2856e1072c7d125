import { type Node, parseTree } from 'jsonc-parser';

// jsonc-parser's own `modify` reformats the lines around a change. These edits touch no byte of the user's, so that
// taking out what was put in gives the file back as it was.

export type JsonPath = readonly (string | number)[];

/** Adds `value` at the end of the array at `path`, or with `key`, of the object there. */
export function append(text: string, path: JsonPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  const last = container.children?.at(-1);
  const { eol, step } = styleOf(text);
  const outer = indentAt(text, container.offset);
  const oneLine = last ? !text.slice(container.offset, last.offset).includes('\n') : step === '';
  const indent = last ? indentAt(text, last.offset) : outer + step;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${oneLine ? '' : ' '}`;
  const entry = oneLine ? label + JSON.stringify(value) : eol + indent + label + format(text, value, indent);
  if (last) return splice(text, endOf(last), endOf(last), `,${entry}`);
  return splice(text, container.offset + 1, endOf(container) - 1, oneLine ? entry : entry + eol + outer);
}

export function replace(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  return splice(text, node.offset, endOf(node), format(text, value, indentAt(text, node.offset)));
}

export function remove(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const entry = node.parent?.type === 'property' ? node.parent : node;
  const container = entry.parent as Node;
  const siblings = container.children ?? [];
  const [before, after] = [-1, 1].map((side) => siblings[siblings.indexOf(entry) + side]);
  if (before) return splice(text, endOf(before), endOf(entry), '');
  if (after) return splice(text, entry.offset, after.offset, '');
  return splice(text, container.offset + 1, endOf(container) - 1, '');
}

function nodeAt(text: string, path: JsonPath): Node {
  let node = parseTree(text);
  for (const step of path) {
    // Of two keys with one name the last counts, as it does for JSON.parse.
    node =
      typeof step === 'number'
        ? node?.children?.[step]
        : node?.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }
  if (!node) throw new Error(`the settings have no ${path.join('.')}`);
  return node;
}

/** A file on one line stays on one line, unless it is empty. */
function styleOf(text: string): { eol: string; step: string } {
  const compact = !text.trim().includes('\n') && text.includes('"');
  return { eol: text.includes('\r\n') ? '\r\n' : '\n', step: compact ? '' : (/\n([ \t]+)"/.exec(text)?.[1] ?? '  ') };
}

function format(text: string, value: unknown, indent: string): string {
  const { eol, step } = styleOf(text);
  return JSON.stringify(value, null, step).replaceAll('\n', eol + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
