import { isPlaceholder } from './placeholders.ts';
import { looksRandom } from './randomness.ts';
import type { Secret } from './secret.ts';

const ARMOUR = /(BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d{1,3}/g;

/** The shortest key, Ed25519, takes 64 characters. Less than a line is an excerpt. */
const FULL_LINE = /[A-Za-z0-9+/]{40}[A-Za-z0-9+/]{0,16000}={0,2}/g;
/** The short last line, after the last real or escaped line break and whatever stands before every line. */
const LAST_LINE = /^[^A-Za-z0-9+/]{0,9}?(?:\\[rn]|\s){1,9}.{0,200}?([A-Za-z0-9+/]{2,39}={0,2})(?=[\s"'\\,]|$)/;

/** Room for what comes between lines: quotes, indentation, a line number, a file name, an encryption header. */
const GAP = 200;
const LONGEST_KEY = 16_000;

/**
 * The bodies of PEM, OpenSSH, PGP and PuTTY private keys, however their lines are quoted or prefixed.
 * One end is enough, since `head` and `tail` cut off the other.
 */
export function findPrivateKeys(text: string): Secret[] {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-Lines')) return [];
  const armour = [...text.matchAll(ARMOUR)];
  return armour.flatMap((mark, index) => {
    const before = armour[index - 1];
    if (mark[1] !== 'END') {
      const from = mark.index + mark[0].length;
      const next = armour[index + 1];
      return keyIn(text, from, Math.min(next?.index ?? text.length, from + LONGEST_KEY), 'start');
    }
    if (before && before[1] !== 'END') return [];
    return keyIn(text, Math.max(before?.index ?? 0, mark.index - LONGEST_KEY), mark.index, 'end');
  });
}

function keyIn(text: string, from: number, to: number, anchor: 'start' | 'end'): Secret[] {
  // Other armour, such as a certificate's, is where this key stops.
  const parts = text.slice(from, to).split(/-----(?=BEGIN|END)/);
  const region = (anchor === 'start' ? parts[0] : parts.at(-1)) ?? '';
  const offset = anchor === 'start' ? from : to - region.length;
  const lines = adjoining(linesOf(region), anchor === 'start' ? 0 : region.length, anchor);
  const first = lines[0];
  const last = lines.at(-1);
  if (!first || !last || lines.every(({ value }) => isPlaceholder(value) || !looksRandom(value))) return [];
  const [rest = '', short = ''] = LAST_LINE.exec(region.slice(last.end, last.end + GAP)) ?? [];
  const closed =
    short !== '' && region.length - last.end - rest.length < GAP && text.startsWith('-', offset + region.length);
  const value = lines.map((line) => line.value).join('');
  const end = offset + last.end + (closed || anchor === 'end' ? rest.length : 0);
  return [{ kind: 'private-key', label: 'private key', value, start: offset + first.start, end }];
}

type Line = Pick<Secret, 'value' | 'start' | 'end'>;

function linesOf(region: string): Line[] {
  return [...region.matchAll(FULL_LINE)].map(({ 0: run, index }) => {
    // The n of an escaped line break is no part of the key.
    const escaped = region[index - 1] === '\\' ? 1 : 0;
    return { value: run.slice(escaped), start: index + escaped, end: index + run.length };
  });
}

/** The lines that follow each other closely, counting from one end. */
function adjoining(lines: Line[], edge: number, anchor: 'start' | 'end'): Line[] {
  const gapBefore = (line: Line, index: number): boolean => line.start - (lines[index - 1]?.end ?? edge) > GAP;
  const gapAfter = (line: Line, index: number): boolean => (lines[index + 1]?.start ?? edge) - line.end > GAP;
  if (anchor === 'end') return lines.slice(lines.findLastIndex(gapAfter) + 1);
  const firstGap = lines.findIndex(gapBefore);
  return firstGap < 0 ? lines : lines.slice(0, firstGap);
}
