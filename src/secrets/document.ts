import { isObject, type JsonObject } from '../text/json.ts';
import { replaceSecrets } from './redact.ts';
import type { Secret } from './secret.ts';

/** A JSON value as one text, so that it is scanned once and each string is seen after its key. */
export interface Document {
  text: string;
  /** A copy of the value, in the same shape, with these secrets of `text` replaced by markers. */
  redacted(secrets: readonly Secret[]): unknown;
}

export function documentOf(value: unknown): Document {
  let text = '';
  const starts: number[] = [];
  mapStrings(value, (string, role) => {
    // Quotes make a value with punctuation one word. Around a longer text they would only mislead.
    const quote = role === 'value' && !/\s/.test(string) ? '"' : '';
    starts.push(text.length + quote.length);
    text += role === 'name' ? `${string}: ` : `${quote}${string}${quote}\n`;
    return string;
  });

  const redacted = (secrets: readonly Secret[]): unknown => {
    let visited = 0;
    let next = 0;
    return mapStrings(value, (string) => {
      const from = starts[visited++] as number;
      const to = from + string.length;
      while ((secrets[next]?.end ?? Infinity) <= from) next++;
      const inside: Secret[] = [];
      // A private key can span several strings, such as the lines of a patch.
      for (let index = next; (secrets[index]?.start ?? Infinity) < to; index++) {
        const secret = secrets[index] as Secret;
        inside.push({ ...secret, start: Math.max(secret.start, from) - from, end: Math.min(secret.end, to) - from });
      }
      return replaceSecrets(string, inside);
    });
  };
  return { text, redacted };
}

/** `name` is a key whose value is a string, and `key` any other. */
type Role = 'name' | 'key' | 'value';

/** Copies a value, passing its keys and strings through `change`. No recursion: input can nest to any depth. */
function mapStrings(value: unknown, change: (string: string, role: Role) => string): unknown {
  const pending: [original: object, copy: object][] = [];
  const copyOf = (item: unknown): unknown => {
    if (typeof item === 'string') return change(item, 'value');
    if (typeof item !== 'object' || item === null) return item;
    // Without a prototype, `__proto__` is a key like any other.
    const copy = Array.isArray(item) ? [] : Object.create(null);
    pending.push([item, copy]);
    return copy;
  };
  const result = copyOf(value);
  for (const [original, copy] of pending) {
    if (!isObject(original)) {
      for (const item of original as unknown[]) (copy as unknown[]).push(copyOf(item));
      continue;
    }
    for (const [key, item] of Object.entries(original)) {
      if (isMedia(original, key)) (copy as JsonObject)[key] = item;
      else (copy as JsonObject)[change(key, typeof item === 'string' ? 'name' : 'key')] = copyOf(item);
    }
  }
  return result;
}

/** The bytes of an image, a sound or a PDF, which one changed character would ruin. */
function isMedia(holder: JsonObject, key: string): boolean {
  const item = holder[key];
  if (typeof item !== 'string') return false;
  if (key === 'stdout') return holder.isImage === true && item.startsWith('data:image/');
  if (key !== 'base64' && key !== 'data' && key !== 'blob') return false;
  const type = String(holder.mimeType ?? holder.media_type ?? holder.type);
  return (key === 'base64' || /^(?:image|audio|video|application\/pdf)/.test(type)) && !/[^A-Za-z\d+/=]/.test(item);
}
