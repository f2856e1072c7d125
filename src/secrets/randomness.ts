/** For each letter from a to z, the letters that commonly follow it in English words and in code. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy abdeilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortu ' +
  'abcdefglmnoprstvxz aeosu aeis adeilostuy abeilmopsu acdefgiklnopstuvy abcdfgiklmnoprstuvw aehiloprstuy lu ' +
  'acdegiklmnorstuvy acehiklopqstuwy acehiloprstuy abcdefgilmnprst aeio aehinors ceipt elmnops aeio'
).split(' ');

/** Random letters and digits break the flow of a word at about 0.7 of their joints, and names in code at 0.2. */
const RANDOM_BREAKS = 0.4;
const SAMPLE = 256;

/**
 * Whether a value was drawn at random rather than made of words. Shannon entropy cannot tell: at the length of a
 * password, `getUserByEmail` has as much of it as a generated value.
 */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  if (/^[\da-f-]{16,}$/i.test(sample)) return /[a-f]/i.test(sample);
  let joints = 0;
  let breaks = 0;
  for (let index = 1; index < sample.length; index++) {
    const broken = breaksWord(sample.charAt(index - 1), sample.charAt(index));
    if (broken !== undefined) joints++;
    if (broken) breaks++;
  }
  return joints >= 6 && breaks / joints >= RANDOM_BREAKS;
}

/** Undefined where the joint says nothing: inside a number, or next to punctuation. */
function breaksWord(first: string, second: string): boolean | undefined {
  const from = classOf(first);
  const to = classOf(second);
  if (!from || !to || (from === 'digit' && to === 'digit')) return undefined;
  if (from === 'digit' || to === 'digit' || (from === 'lower' && to === 'upper')) return true;
  return !FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97]?.includes(second.toLowerCase());
}

function classOf(character: string): 'lower' | 'upper' | 'digit' | undefined {
  if (character >= 'a' && character <= 'z') return 'lower';
  if (character >= 'A' && character <= 'Z') return 'upper';
  return character >= '0' && character <= '9' ? 'digit' : undefined;
}

/** Whether much of a value is filler, as typed for an example: `xxxxxxxx`, `abcdef123456`, `a1b2c3d4`, `deadbeefdeadbeef`. */
export function isPatterned(value: string): boolean {
  const sample = value.slice(0, SAMPLE).toLowerCase();
  const step = (index: number, distance: number): number =>
    sample.charCodeAt(index) - sample.charCodeAt(index - distance);
  let foreseen = 0;
  for (let index = 2; index < sample.length; index++) {
    const counts = step(index, 1) === 1 && step(index - 1, 1) === 1;
    const alternates = step(index, 2) === 1 && step(index - 1, 2) === 1;
    const repeats = index >= 3 && sample.indexOf(sample.slice(index - 3, index + 1)) < index - 3;
    if (counts || alternates || repeats) foreseen++;
  }
  return foreseen >= sample.length * 0.35;
}

/** A stricter test than the opposite of `looksRandom`, for a value whose prefix already says that it is a token. */
export function isWords(value: string): boolean {
  return /^(?:[a-z]{1,14}[_-]){2,30}[a-z\d]*$|^(?:[A-Z]{1,14}[_-]){2,30}[A-Z\d]*$|^[A-Z]?[a-z]{3,14}(?:[A-Z][a-z]{1,14}){3,30}$/.test(
    value,
  );
}
