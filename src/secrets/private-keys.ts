import { isPlaceholder } from './placeholders.ts';
import { looksRandom } from './randomness.ts';
import type { Secret } from './secret.ts';

const ARMOUR = /----[- ](BEGIN|END) ([A-Z\d ]{1,40})----|Private-(Lines|MAC):/g;

/** The shortest key, Ed25519, takes 64 characters. Much less than a line is an excerpt. */
const FULL_LINE = /[A-Za-z\d+/]{40,16000}={0,2}/g;

/** Documentation shows the first line of a key, and dots for the rest. */
const CUT_SHORT = /^(?:[.…]|(?:\s|\\n){1,16}(?:\.{3}|…))/;

/** Room for what comes between lines: quotes, indentation, a line number, a file name, an encryption header. */
const GAP = 200;
const LONGEST_KEY = 16_000;

type Line = Pick<Secret, 'value' | 'start' | 'end'>;

/**
 * The bodies of PEM, OpenSSH, PGP and PuTTY private keys, however their lines are quoted or prefixed.
 * One end is enough, since `head` and `tail` cut off the other.
 */
export function findPrivateKeys(text: string): Secret[] {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-Lines')) return [];
  const marks = [...text.matchAll(ARMOUR)].map(({ 0: whole, 1: side, 2: label, 3: putty, index }) => {
    const isPrivate = label?.includes('PRIVATE KEY');
    const opens = isPrivate ? side === 'BEGIN' : putty === 'Lines';
    return { start: index, end: index + whole.length, opens, closes: isPrivate && side === 'END' };
  });
  return marks.flatMap((mark, index) => {
    const [before, next] = [marks[index - 1], marks[index + 1]];
    if (mark.opens) {
      const lines = linesIn(text, mark.end, Math.min(next?.start ?? text.length, mark.end + LONGEST_KEY));
      const gap = lines.findIndex((line, at) => line.start - (lines[at - 1] ?? mark).end > GAP);
      return keyOf(gap < 0 ? lines : lines.slice(0, gap), text, next?.start);
    }
    if (!mark.closes || before?.opens) return [];
    const lines = linesIn(text, Math.max(before?.end ?? 0, mark.start - LONGEST_KEY), mark.start);
    const gap = lines.findLastIndex((line, at) => (lines[at + 1] ?? mark).start - line.end > GAP);
    return keyOf(lines.slice(gap + 1), text, mark.start);
  });
}

function linesIn(text: string, from: number, to: number): Line[] {
  return [...text.slice(from, to).matchAll(FULL_LINE)].map(({ 0: run, index }) => {
    // The n of an escaped line break is no part of the key.
    const escaped = text[from + index - 1] === '\\' ? 1 : 0;
    return { value: run.slice(escaped), start: from + index + escaped, end: from + index + run.length };
  });
}

function keyOf(lines: Line[], text: string, footer = Infinity): Secret[] {
  const [first, last] = [lines[0], lines.at(-1)];
  const isKey = ({ value }: Line): boolean => /[g-z]/.test(value) && looksRandom(value) && !isPlaceholder(value);
  if (!first || !last || !lines.some(isKey)) return [];
  if (first === last && CUT_SHORT.test(text.slice(last.end, last.end + 20))) return [];
  const rest = footer - last.end <= 2 * GAP ? lengthOfShortLines(text.slice(last.end, footer)) : 0;
  const value = lines.map((line) => line.value).join('');
  return [{ kind: 'private-key', label: 'private key', value, start: first.start, end: last.end + rest }];
}

/** How much of what lies between the last full line and the footer is still key. */
function lengthOfShortLines(between: string): number {
  const unescaped = between.replace(/\\[rn]/g, '\n\n');
  // What stands before the footer on its own line is a prefix, unless the whole key is on one line.
  const lines = unescaped.includes('\n') ? unescaped.slice(0, unescaped.lastIndexOf('\n')) : unescaped;
  return /^.*[A-Za-z\d+/=]{2}/s.exec(lines)?.[0].length ?? 0;
}
