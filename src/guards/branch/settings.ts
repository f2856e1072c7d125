import { mode, section, setting, texts } from '../../config/fields.ts';

export const branchSettings = section(
  { mode, protected: setting(texts, ['main', 'master'], 'Globs of protected branches.') },
  'Changes to protected branches.',
);
