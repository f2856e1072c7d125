import * as z from 'zod/mini';
import { setting, text } from '../config/fields.ts';

export const contextSettings = {
  enforcements: setting(z.array(z.strictObject({ text })), [], 'Standing reminders.'),
};
