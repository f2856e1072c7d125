import { printable } from '../../text/printable.ts';
import { errorPosition } from './errors.ts';

/** One line of output, or a run of them that says no more than its last. */
export interface Line {
  text: string;
  /** The numbers of the first and last line that it stands for, in the full output. */
  first: number;
  last: number;
  error: boolean;
}

const LONGEST_LINE = 500;
const BAR = /[█▉▊▋▌▍▎▏░▒▓━⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]|[[|][=#>. -]{8}|#{5}|\.{10}/;
const TRANSFER = /\b(?:progress|download|upload|receiv|resolv|extract|count|compress|unpack|transfer|ETA\b)|B\/s/i;
const AMOUNT = /\d ?%|\d ?\/ ?\d/;

/** The output as a terminal would have left it, with repeats and progress bars collapsed and long lines cut. */
export function* readLines(output: string): Generator<Line> {
  let run: { text: string; first: number; last: number; position: number; progress: boolean } | undefined;
  const finish = ({ text, first, last, position, progress }: NonNullable<typeof run>): Line => {
    const count = last - first + 1;
    const remark = progress ? ` [last of ${count} progress lines]` : ` [repeated ${count} times]`;
    return { text: shorten(text, position) + (count > 1 && text ? remark : ''), first, last, error: position >= 0 };
  };

  for (let start = 0, number = 1; start < output.length; number++) {
    const newline = output.indexOf('\n', start);
    const end = newline < 0 ? output.length : newline;
    const text = lastDrawn(output.slice(start, end));
    start = end + 1;
    if (run?.text === text) {
      run.last = number;
      continue;
    }
    const position = errorPosition(text);
    const progress = position < 0 && AMOUNT.test(text) && (BAR.test(text) || TRANSFER.test(text));
    if (run?.progress && progress) {
      Object.assign(run, { text, last: number });
      continue;
    }
    if (run) yield finish(run);
    run = { text, first: number, last: number, position, progress };
  }
  if (run) yield finish(run);
}

/** A carriage return draws over the line. An error that was drawn over is kept all the same. */
function lastDrawn(raw: string): string {
  if (!/[^ -~]/.test(raw)) return raw.trimEnd();
  const drawn = raw
    .split('\r')
    .map((part) => printable(part).trimEnd())
    .filter(Boolean);
  return drawn.filter((part, index) => index === drawn.length - 1 || errorPosition(part) >= 0).join(' ');
}

/** Keeps both ends of a long line, and the error in it. */
function shorten(text: string, position: number): string {
  if (text.length <= LONGEST_LINE) return text;
  const edge = LONGEST_LINE / 4;
  const from = Math.max(position - 40, edge);
  const to = Math.min(from + 2 * edge, text.length - edge);
  const cut = (length: number): string => (length > 0 ? `[… ${length} characters …]` : '');
  const middle = from < to ? cut(from - edge) + text.slice(from, to) : cut(to - edge);
  return (text.slice(0, edge) + middle + cut(text.length - edge - to) + text.slice(-edge)).replace(/\p{Cs}/gu, '');
}
