import { quickDigest, sha256 } from '../system/digest.ts';
import type { Secret } from './secret.ts';

const OPENING = '[REDACTED ';
const MARKER = /\[REDACTED ([\da-f]{12})([\da-f]{4}) [a-z\d-]{1,40}\]/g;

/**
 * Names a value without showing it. The last four digits are a check on the rest, which tells a marker that stands
 * for a real value from one made up for documentation.
 */
export function fingerprint(value: string): string {
  const digest = sha256(value).slice(0, 12);
  return digest + checkOf(digest);
}

/** The kind comes last: `token` with hex after it would look like a secret. */
export function markerFor({ kind, value }: Secret): string {
  return `${OPENING}${fingerprint(value)} ${kind}]`;
}

/** The fingerprints of the real markers in a text. */
export function findMarkers(text: string): string[] {
  if (!text.includes(OPENING)) return [];
  const real = [...text.matchAll(MARKER)].filter(([, digest = '', check]) => check === checkOf(digest));
  return [...new Set(real.map(([, digest, check]) => `${digest}${check}`))];
}

function checkOf(digest: string): string {
  return quickDigest(digest).slice(0, 4);
}
