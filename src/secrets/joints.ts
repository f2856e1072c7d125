/** How two neighbouring characters join: as in a word, unlike a word, or in a way that says nothing. */
const FLOW = 0;
export const BREAK = 1;
export const NEUTRAL = 2;

const LETTER_A = 97;
const LOWER_CASE = 32;

/** For each letter from a to z, the letters that commonly follow it in English words and in code. */
const FOLLOWERS =
  'bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy abdeilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortu ' +
  'abcdefglmnoprstvxz aeosu aeis adeilostuy abeilmopsu acdefgiklnopstuvy abcdfgiklmnoprstuvw aehiloprstuy lu ' +
  'acdegiklmnorstuvy acehiklopqstuwy acehiloprstuy abcdefgilmnprst aeio aehinors ceipt elmnops aeio';

/** The same as bit sets, since `jointOf` runs for every character of a 32 MB text. */
const FOLLOWER_BITS = new Int32Array(26);
for (let index = 0, letter = 0; index < FOLLOWERS.length; index++) {
  if (FOLLOWERS[index] === ' ') letter++;
  else (FOLLOWER_BITS[letter] as number) |= 1 << (FOLLOWERS.charCodeAt(index) - LETTER_A);
}

/** Takes character codes. Joints inside a number or next to punctuation are neutral. */
export function jointOf(first: number, second: number): number {
  const from = (first | LOWER_CASE) - LETTER_A;
  const to = (second | LOWER_CASE) - LETTER_A;
  const fromLetter = from >= 0 && from < 26;
  const toLetter = to >= 0 && to < 26;
  if (fromLetter && toLetter) {
    const hump = first >= LETTER_A && second < LETTER_A;
    return hump || ((FOLLOWER_BITS[from] as number) & (1 << to)) === 0 ? BREAK : FLOW;
  }
  return (fromLetter && isDigit(second)) || (toLetter && isDigit(first)) ? BREAK : NEUTRAL;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}
