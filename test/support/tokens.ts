import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const ALPHA = UPPER + UPPER.toLowerCase();
const ALPHABETS = {
  alnum: ALPHA + DIGITS,
  alpha: ALPHA,
  lower: UPPER.toLowerCase() + DIGITS,
  upper: `${UPPER}234567`,
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
  base64: `${ALPHA}${DIGITS}+/`,
  urlsafe: `${ALPHA}${DIGITS}-_`,
};

/**
 * Fills `{{alnum:36}}` (and the other alphabets) and `{{pem:LABEL}}` with made-up values, the same for the same seed.
 * No token is ever written out in this repository.
 */
export function generate(template, seed = template) {
  let draws = 0;
  const draw = () => createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE();
  const random = (alphabet, length) => Array.from({ length }, () => alphabet[draw() % alphabet.length]).join('');
  const pem = (label) => {
    const body = label.startsWith('OPENSSH')
      ? `b3BlbnNzaC1rZXktdjEAAAAABG5vbmUA${random(ALPHABETS.base64, 352)}`
      : `MIIEowIBAAKCAQEA${random(ALPHABETS.base64, 1572)}`;
    return [`-----BEGIN ${label}-----`, ...body.match(/.{1,64}/g), `-----END ${label}-----`].join('\n');
  };
  return template.replace(/\{\{(\w+):([^}]+)\}\}/g, (_, kind, argument) =>
    kind === 'pem' ? pem(argument) : random(ALPHABETS[kind], Number(argument)),
  );
}
