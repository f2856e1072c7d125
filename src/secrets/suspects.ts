import { jointOf, NEUTRAL } from './joints.ts';
import type { Secret } from './secret.ts';

/** A stretch is suspect at this many breaks in this many joints: the rate at which a value looks random. */
const BREAKS = 4;
const JOINTS = 10;
const SHORTEST_WORD = 10;
/** Keys in capitals, such as those of AWS, can read like a word by chance. */
const CAPITALS = 16;

/** How much of the text around it can say what a value is. */
const BEFORE = 200;
const AFTER = 140;
const SEPARATOR = '\n\0\n';

interface Span {
  start: number;
  end: number;
}

/**
 * Runs `find` on just the surroundings of what might be random. One quick pass then spares most of a source file
 * from every pattern, and most commands from compiling any.
 */
export function findInSuspects(text: string, find: (excerpts: string) => Secret[]): Secret[] {
  const spans = suspectSpans(text);
  if (spans.length === 0) return [];
  const found = find(spans.map(({ start, end }) => text.slice(start, end)).join(SEPARATOR));
  let index = 0;
  let excerptStart = 0;
  return found
    .sort((a, b) => a.start - b.start)
    .map((secret) => {
      let span = spans[index] as Span;
      while (secret.start >= excerptStart + span.end - span.start) {
        excerptStart += span.end - span.start + SEPARATOR.length;
        span = spans[++index] as Span;
      }
      const shift = span.start - excerptStart;
      return { ...secret, start: secret.start + shift, end: secret.end + shift };
    });
}

function suspectSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (let at = nextSuspect(text, 0); at < text.length; at = nextSuspect(text, at + 1)) {
    const end = Math.min(text.length, at + AFTER);
    const last = spans.at(-1);
    if (last && at - BEFORE <= last.end) last.end = end;
    else spans.push({ start: Math.max(0, at - BEFORE), end });
  }
  return spans;
}

/** Where the next suspect stretch is noticed, or the end of the text. */
function nextSuspect(text: string, from: number): number {
  // One bit for each of the latest joints of this word, set for a break.
  let latest = 0;
  let breaks = 0;
  let capitals = 0;
  let previous = 0;
  let length = 0;
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const joint = jointOf(previous, code);
    previous = code;
    capitals = code >= 48 && code <= 90 ? capitals + 1 : 0;
    length++;
    if (code <= 32) {
      latest = 0;
      breaks = 0;
      length = 0;
    } else if (joint !== NEUTRAL) {
      latest = (latest << 1) | joint;
      breaks += joint - ((latest >> JOINTS) & 1);
    }
    // Signs instead of && and ||: V8 throws away the compiled loop when it first reaches a comparison that was skipped.
    const random = (BREAKS - 1 - breaks) & (SHORTEST_WORD - 1 - length);
    if ((random | (CAPITALS - 1 - capitals)) < 0) return at;
  }
  return text.length;
}
