import type { Secret } from './secret.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks through
const COLOUR = /\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]/g;

export function withoutColour(text: string): string {
  return text.includes('\x1b') ? text.replace(COLOUR, '') : text;
}

/**
 * Searches the text as a terminal shows it, since `grep --color` puts its codes inside the very token that it matched.
 * `find` gives secrets in order and without overlaps. They come back with their places in the original text.
 */
export function throughColour(text: string, find: (plain: string) => Secret[]): Secret[] {
  const plain = withoutColour(text);
  const secrets = find(plain);
  if (plain.length === text.length) return secrets;

  const codes = text.matchAll(COLOUR);
  let next = codes.next().value;
  let skipped = 0;
  const original = (position: number): number => {
    for (; next && next.index <= position + skipped; next = codes.next().value) skipped += next[0].length;
    return position + skipped;
  };
  return secrets.map((secret) => ({ ...secret, start: original(secret.start), end: original(secret.end - 1) + 1 }));
}
