import { mode, section, setting, texts } from '../../config/fields.ts';

export const productionSettings = section(
  { mode, patterns: setting(texts, ['prod', 'production'], 'Whole words that name a production target.') },
  'Mutations of production targets.',
);
