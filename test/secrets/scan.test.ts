import { describe, expect, test } from 'vitest';
import { formats } from '../../src/secrets/formats.ts';
import { findMarkers } from '../../src/secrets/marker.ts';
import { redact } from '../../src/secrets/redact.ts';
import { findSecrets } from '../../src/secrets/scan.ts';
import { generate } from '../support/tokens.ts';
import { HARMLESS, SECRETS, TOKENS } from './samples.ts';

const draws = (template, count) => Array.from({ length: count }, (_, seed) => generate(template, `${template}${seed}`));

describe('provider formats', () => {
  test('each has a sample', () => {
    expect(formats().map(({ id }) => id)).toEqual(Object.keys(TOKENS));
  });

  test.each(Object.entries(TOKENS))('%s is found whole, with no name to go by', (kind, template) => {
    for (const value of draws(template, 5)) {
      expect(findSecrets(`connect("${value}")`)).toMatchObject([{ kind, value, start: 9, end: 9 + value.length }]);
    }
  });

  test('all are found in one long text, each at its place', () => {
    const values = Object.values(TOKENS).map((template) => generate(template));
    for (const filler of ['const naïve = compute(input); // 日本語\n'.repeat(40), 'x9Qz7Kw2Jv5 '.repeat(100)]) {
      const text = values.join(` ${filler}`);
      expect(findSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual(values);
    }
  });
});

test.each(SECRETS)('finds %j', (template) => {
  for (const text of draws(template, 5)) expect(findSecrets(text), text).not.toEqual([]);
});

test.each(HARMLESS)('passes %j', (template) => {
  for (const text of draws(template, 5)) expect(findSecrets(text), text).toEqual([]);
});

test.each(['{{hex:32}}', '{{alnum:20}}', '{{lower:24}}', '{{upper:26}}', '{{base64:40}}', '{{urlsafe:32}}'])(
  'finds at least 99 in 100 values of %s',
  (value) => {
    const missed = draws(`API_KEY=${value}`, 400).filter((text) => findSecrets(text).length === 0);
    expect(missed.length).toBeLessThanOrEqual(4);
  },
);

describe('redact', () => {
  test.each([...SECRETS, ...Object.values(TOKENS)])('leaves no random part of %j, and no new secret', (template) => {
    const parts = [];
    const text = template.replace(/\{\{\w+:[^}]+\}\}/g, (slot, at) => {
      parts.push(generate(slot, `${template}${at}`));
      return parts.at(-1);
    });
    const redacted = redact(text);
    const hidden = parts.flatMap((part) => part.split('\n')).filter((part) => part.length > 8 && !part.includes(' '));
    // PuTTY's MAC is no secret.
    for (const part of hidden.slice(0, template.startsWith('PuTTY') ? 1 : undefined)) {
      expect(redacted).not.toContain(part);
    }
    expect(findMarkers(redacted)).toHaveLength(1);
    expect(findSecrets(redacted)).toEqual([]);
  });

  test('keeps the rest of the text', () => {
    expect(redact(generate('é postgres://shop:{{alnum:20}}@db.shop.internal/shop\r\nnext'))).toMatch(
      /^é postgres:\/\/shop:\[REDACTED [\da-f]{16} url-password\]@db\.shop\.internal\/shop\r\nnext$/,
    );
  });

  test.each([
    ['as it is', (line) => line],
    ['with CRLF', (line) => `${line}\r`],
    ['in a diff', (line) => `+${line}`],
    ['numbered', (line, index) => `    ${index + 1}\t${line}`],
    ['in search results', (line, index) => `certs/server.key:${index + 1}:${line}`],
    ['in string literals', (line) => `  "${line}\\n" +`],
  ])('hides each line of a private key %s, and keeps the count of lines', (_, dress) => {
    for (const short of ['{{base64:22}}==', '{{base64:36}}', '{{base64:2}}==']) {
      const body = generate(`{{base64:64}}\n{{base64:64}}\n${short}`).split('\n');
      const lines = ['-----BEGIN PRIVATE KEY-----', ...body, '-----END PRIVATE KEY-----', 'after'];
      const redacted = redact(lines.map(dress).join('\n'));
      for (const line of body) expect(redacted).not.toContain(line.slice(-12));
      expect(redacted.split('\n')).toHaveLength(lines.length);
      expect(redacted).toMatch(/BEGIN PRIVATE KEY.*END PRIVATE KEY.*after/s);
    }
  });

  test('leaves the certificate next to a key', () => {
    const certificate = generate('{{pem:CERTIFICATE}}');
    expect(
      redact(`${certificate}\n${generate('{{pem:PRIVATE KEY}}')}\n${certificate}`).split(certificate),
    ).toHaveLength(3);
  });

  test('a marker that was made up is not a real one', () => {
    expect(findMarkers('[REDACTED 0123456789abcdef github-token] [REDACTED <fingerprint> <kind>]')).toEqual([]);
  });
});
