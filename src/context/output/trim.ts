import { type Line, readLines } from './lines.ts';

/** What a marker for omitted lines costs at most. */
const MARKER = 60;
/** An error's cause or place is usually in the lines just after it. */
const LINES_AFTER_ERROR = 3;

/** The head, the error lines and the tail of an output, in at most `room` characters. The last error always stays. */
export function trim(output: string, room: number): string {
  const lines = [...readLines(output)];
  if (lines.reduce((size, { text }) => size + text.length + 1, 0) <= room) {
    return lines.map(({ text }) => text).join('\n');
  }

  const kept = new Set<number>();
  let left = room - MARKER;
  /** Keeps lines in the given order, until they have used `share` of the room. */
  const keep = (indexes: Iterable<number>, share: number): void => {
    const floor = Math.max(left - share * room, 0);
    for (const index of indexes) {
      const line = lines[index];
      if (!line || kept.has(index)) continue;
      const cost = line.text.length + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : MARKER);
      if (left - cost < floor) return;
      kept.add(index);
      left -= cost;
    }
  };
  const errors = distinctErrors(lines);
  const lastError = errors.slice(-1);
  keep([...lastError, lines.length - 1, 0], 1);
  keep(linesAfter(lastError), 0.1);
  keep(count(lines.length - 1, -1), 0.2);
  keep(count(0, lines.length), 0.15);
  // The first errors are often the cause of the rest.
  keep(errors, 0.2);
  keep(errors.toReversed(), 1);
  keep(linesAfter(errors.toReversed()), 1);
  keep(count(lines.length - 1, -1), 0.1);
  return render(lines, kept);
}

/** The indexes of the error lines. Of those with the same text, the last. */
function distinctErrors(lines: readonly Line[]): number[] {
  const byText = new Map<string, number>();
  lines.forEach(({ text, error }, index) => {
    if (error) byText.set(text, index);
  });
  return [...byText.values()].sort((a, b) => a - b);
}

function* linesAfter(indexes: readonly number[]): Generator<number> {
  for (const index of indexes) yield* count(index + 1, index + 1 + LINES_AFTER_ERROR);
}

/** Up or down, and without `end`. */
function* count(start: number, end: number): Generator<number> {
  for (let index = start; index !== end; index += Math.sign(end - start)) yield index;
}

function render(lines: readonly Line[], kept: ReadonlySet<number>): string {
  const shown: string[] = [];
  let omitted: Line | undefined;
  let errors = 0;
  lines.forEach((line, index) => {
    if (kept.has(index)) {
      shown.push(line.text);
      return;
    }
    omitted ??= line;
    errors += Number(line.error);
    if (index + 1 < lines.length && !kept.has(index + 1)) return;
    shown.push(`[… lines ${omitted.first}-${line.last} omitted${errors > 0 ? `, ${errors} with errors` : ''} …]`);
    omitted = undefined;
    errors = 0;
  });
  return shown.join('\n');
}
