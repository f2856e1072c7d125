import { mode, section } from '../../config/fields.ts';

export const retrySettings = section({ mode }, 'The same call failing again and again.');
