import { type Config, configSchema } from './schema.ts';

/** The build replaces this module by its value. */
export const defaults: Config = configSchema.parse({});
