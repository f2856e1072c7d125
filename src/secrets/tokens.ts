import { type Format, formats } from './formats.ts';
import { anyOf, SHORT_TEXT } from './keywords.ts';
import { isPlaceholder } from './placeholders.ts';
import { isWords } from './randomness.ts';
import type { Secret } from './secret.ts';

/** A token starts a word, or follows an escape that ends in a letter or digit: `\n`, `%3D`, a terminal colour. */
const START = '(?<![A-Za-z0-9](?<!\\\\[nrt]|%[0-9A-F]{2}|\\[[0-9;]{1,12}m))';

/** Every token has such a stretch. */
const STRETCH = /[\w+/-]{16}/;

const patterns = new Map<Format, RegExp>();
let anyKeyword: RegExp | undefined;

/** The tokens of known providers in a text. */
export function findTokens(text: string): Secret[] {
  if (!STRETCH.test(text)) return [];
  const seen = keywordTest(text);
  return formats()
    .filter(({ keywords }) => keywords.some(seen))
    .flatMap((format) => findFormat(format, text));
}

export function findFormat(format: Format, text: string): Secret[] {
  const { id, label, confirm } = format;
  const found: Secret[] = [];
  for (const match of text.matchAll(patternOf(format))) {
    const [value, lead = '', body = ''] = match;
    const varying = lead + body;
    if (confirm?.(value, body) === false || isWords(varying) || isPlaceholder(varying)) continue;
    found.push({ kind: id, label, value, start: match.index, end: match.index + value.length });
  }
  return found;
}

function patternOf(format: Format): RegExp {
  const { lead = '', keywords, body } = format;
  const pattern = patterns.get(format) ?? new RegExp(`${START}(${lead})(?:${anyOf(keywords)})(${body})`, 'g');
  patterns.set(format, pattern);
  return pattern;
}

function keywordTest(text: string): (keyword: string) => boolean {
  if (text.length <= SHORT_TEXT) return (keyword) => text.includes(keyword);
  anyKeyword ??= new RegExp(
    anyOf(
      formats()
        .flatMap(({ keywords }) => keywords)
        .sort()
        .reverse(),
    ),
    'g',
  );
  const hits = [...new Set(text.match(anyKeyword))];
  return (keyword) => hits.some((hit) => hit.includes(keyword));
}
