import { mode, section, setting, texts } from '../../config/fields.ts';

export const secretSettings = section(
  {
    mode,
    allowPaths: setting(texts, [], 'Globs of files that may hold secrets, such as fixtures.'),
    allowFingerprints: setting(texts, [], 'Fingerprints of values that are not secret, as a refusal prints them.'),
  },
  'Secrets in what a tool would write or send.',
);
