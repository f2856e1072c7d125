import { mode, section, setting, texts } from '../../config/fields.ts';

export const destructiveSettings = section(
  { mode, protectedPaths: setting(texts, [], 'Globs of further paths that are never deleted.') },
  'Commands that lose work.',
);
