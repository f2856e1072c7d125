// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const ESCAPE_SEQUENCES = /\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Text that is safe for a terminal and for the model: no escape sequences, controls or direction overrides. */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(ESCAPE_SEQUENCES, '')
    .replace(CONTROLS, '');
}

/** At most `limit` characters, ending in an ellipsis when cut, and never in half a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, Math.max(limit - 1, 0)).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, limit: number): string {
  return clip(printable(text).replace(/\s+/g, ' ').trim(), limit);
}
