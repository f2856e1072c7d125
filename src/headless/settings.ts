import { optional, text } from '../config/fields.ts';

/** The keys of a profile, but for `guards`. None has a default, so that `extends` can tell what was set. */
export const profileSettings = {
  extends: optional(text, 'The profile that this one starts from.'),
};

export const headlessSettings = {};
