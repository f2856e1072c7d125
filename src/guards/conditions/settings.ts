import * as z from 'zod/mini';
import { mode, section, setting, text } from '../../config/fields.ts';

export const conditionsSettings = section({ mode }, 'The rules under the top-level key conditions.');

export const conditionList = setting(z.array(z.strictObject({ name: text })), [], 'Your own rules.');
