import { mode, section } from '../../config/fields.ts';

export const selfProtectionSettings = section({ mode }, 'Changes that would turn the guards off.');
