import { findAssignments } from './assignments.ts';
import { findLogins } from './logins.ts';
import { findPrivateKeys } from './private-keys.ts';
import type { Secret } from './secret.ts';
import { findTokens } from './tokens.ts';

export type { Secret } from './secret.ts';

/** Past this length, running a pattern is no slower than looking for its keywords first. */
const SHORT_TEXT = 8000;

/** The secrets in a text, in order and without overlaps. Time is linear in its length. */
export function findSecrets(text: string): Secret[] {
  const lowered = text.length <= SHORT_TEXT ? text.toLowerCase() : undefined;
  const mentions = (keyword: string): boolean => lowered?.includes(keyword) ?? true;
  return withoutOverlaps([
    ...findPrivateKeys(text),
    ...findTokens(text),
    ...findLogins(text, mentions),
    ...findAssignments(text, mentions),
  ]);
}

/** Of secrets that overlap, the first names them all and covers them all. */
export function withoutOverlaps(secrets: Secret[]): Secret[] {
  const kept: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || secret.start >= last.end) kept.push(secret);
    else if (secret.end > last.end) kept[kept.length - 1] = { ...last, end: secret.end };
  }
  return kept;
}
