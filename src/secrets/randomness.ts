import { BREAK, jointOf, NEUTRAL } from './joints.ts';

/** Random letters and digits break the flow of a word at about 0.7 of their joints, and names in code at 0.2. */
const RANDOM_BREAKS = 0.4;
const SAMPLE = 256;

/**
 * Whether a value was drawn at random rather than made of words. Shannon entropy cannot tell: at the length of a
 * password, `getUserByEmail` has as much of it as a generated value.
 */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  return /^[\da-f-]{16,}$/i.test(sample) ? /[a-f]/i.test(sample) : breakRate(sample) >= RANDOM_BREAKS;
}

function breakRate(sample: string): number {
  let joints = 0;
  let breaks = 0;
  for (let index = 1; index < sample.length; index++) {
    const joint = jointOf(sample.charCodeAt(index - 1), sample.charCodeAt(index));
    if (joint !== NEUTRAL) joints++;
    if (joint === BREAK) breaks++;
  }
  return joints >= 5 ? breaks / joints : 0;
}

const LOOK_ALIKES: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', '@': 'a', $: 's' };

/** Words with digits for letters, as in `S3cur3P@ss`: what people make up for a test. */
export function isDisguisedWords(value: string): boolean {
  if (value.length > 24) return false;
  const plain = value.replace(/(?<=[A-Za-z])[013457@$](?!\d)/g, (sign) => LOOK_ALIKES[sign] ?? sign);
  const words = plain.replace(/(?<=[a-z]{2})(?=[A-Z][a-z]|\d)/g, ' ');
  return plain !== value && breakRate(words) < 0.1;
}

/** Whether much of a value is filler, as typed for an example: `xxxxxxxx`, `abc123def456`, `a1b2c3d4`, `deadbeefdeadbeef`. */
export function isPatterned(value: string): boolean {
  const sample = value.slice(0, SAMPLE).toLowerCase();
  const step = (index: number, distance: number): number =>
    sample.charCodeAt(index) - sample.charCodeAt(index - distance);
  let foreseen = 0;
  let rising = 0;
  for (let index = 2; index < sample.length; index++) {
    const counts = step(index, 1) === 1 && step(index - 1, 1) === 1;
    const alternates = step(index, 2) === 1 && step(index - 1, 2) === 1;
    const repeats = index >= 3 && sample.indexOf(sample.slice(index - 3, index + 1)) < index - 3;
    if (counts || alternates || repeats) foreseen++;
    if (step(index, 1) === 1) rising++;
  }
  return foreseen >= sample.length * 0.35 || rising >= sample.length * 0.55;
}

/** Plain words, as in `your-key-goes-here`. For a value whose prefix already says that it is a token. */
export function isWords(value: string): boolean {
  return (
    /^(?:[a-z]{1,14}[_-]){2,30}[a-z]{0,14}\d{0,6}$|^(?:[A-Z]{1,14}[_-]){2,30}[A-Z]{0,14}\d{0,6}$/.test(value) ||
    /^[A-Z]?[a-z]{3,14}(?:[A-Z][a-z]{1,14}){3,30}$/.test(value)
  );
}

const NAME_PART = /^\d{0,8}(?:[A-Z]{1,12}|[a-z]{0,12}(?:[A-Z][a-z]{2,12}){0,4})\d{0,8}[a-z]?$/;

/** Abbreviations and numbers in a row, as in `tls13_aes_gcm` or `k8s-db-pw-v2`, which are no words and not random. */
export function isCompoundName(value: string): boolean {
  const parts = value.split(/[_.:/-]+/).filter(Boolean);
  const isPart = (part: string): boolean => part.length <= 3 || NAME_PART.test(part);
  return parts.length >= 3 && parts.every(isPart) && !/^[\da-f-]{32,}$/i.test(value);
}
