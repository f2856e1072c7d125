import { UsageError } from '../errors.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
const LONGEST = 3650 * DAY;

/** Milliseconds in `90s`, `15m`, `1h30m` or `2d`. A bare number is seconds. */
export function parseDuration(text: string): number {
  const compact = text
    .trim()
    .toLowerCase()
    .replace(/^[\d.]+$/, '$&s');
  const parts = /^(?:\d+(?:\.\d+)? ?[dhms] ?)+$/.test(compact) ? [...compact.matchAll(/([\d.]+) ?([dhms])/g)] : [];
  const total = Math.round(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0));
  if (total > 0 && total <= LONGEST) return total;
  throw new UsageError(`"${text}" is not a duration between 1s and 3650d. Write it like 90s, 15m, 1h30m or 2d.`);
}

/** Rounded to the largest unit that fits: `45s`, `3m`, `2h`. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => milliseconds >= size) ?? ['s', SECOND];
  return `${Math.max(Math.round(milliseconds / size), 0)}${unit}`;
}
