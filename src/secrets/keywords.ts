/** Up to here, looking for each keyword in turn is quicker than compiling a pattern for them. */
export const SHORT_TEXT = 50_000;

/** Whether a text has one of these lower-case keywords, in any case. */
export type Mentions = (keywords: readonly string[]) => boolean;

export function mentionsIn(text: string): Mentions {
  if (text.length > SHORT_TEXT) return (keywords) => new RegExp(anyOf(keywords), 'i').test(text);
  const lowered = text.toLowerCase();
  return (keywords) => keywords.some((keyword) => lowered.includes(keyword));
}

export function anyOf(keywords: readonly string[]): string {
  return keywords.map((keyword) => keyword.replace(/[$(-+.?[-^{-}]/g, '\\$&')).join('|');
}
