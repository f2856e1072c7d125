import { UsageError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { redact } from '../secrets/redact.ts';
import { printable } from '../text/printable.ts';

/** A text as it may be stored: printable, within the limit, and with a marker in place of each secret. */
export function storable(text: string, what: string, limit: number = LIMITS.messageCharacters): string {
  const plain = printable(text).trim();
  if (!plain) throw new UsageError(`The ${what} is empty.`);
  const body = plain.length > limit ? plain : redact(plain);
  if (body.length <= limit) return body;
  const [size, most] = [body.length, limit].map((count) => count.toLocaleString('en-US'));
  throw new Error(`The ${what} has ${size} characters, over the limit of ${most}. Put it in a file and give the path.`);
}

/** Adds our advice to a note when there is room. A text at the limit must fit however long our command's path is. */
export function withAdvice(note: string, advice: string): string {
  return advice && note.length + advice.length < LIMITS.eventCharacters ? `${note}\n${advice}` : note;
}
