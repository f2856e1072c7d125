import * as z from 'zod/mini';
import { contextSettings } from '../context/settings.ts';
import { coordinationSettings } from '../coordination/settings.ts';
import { branchSettings } from '../guards/branch/settings.ts';
import { conditionList, conditionsSettings } from '../guards/conditions/settings.ts';
import { credentialSettings } from '../guards/credential/settings.ts';
import { destructiveSettings } from '../guards/destructive/settings.ts';
import { kubectlSettings } from '../guards/kubectl/settings.ts';
import { productionSettings } from '../guards/production/settings.ts';
import { retrySettings } from '../guards/retry/settings.ts';
import { secretSettings } from '../guards/secret/settings.ts';
import { selfProtectionSettings } from '../guards/self-protection/settings.ts';
import { headlessSettings, profileSettings } from '../headless/settings.ts';
import { mode, section, setting } from './fields.ts';

const guards = section(
  {
    shell: section({ mode }, 'Shell commands that cannot be parsed.'),
    secret: secretSettings,
    credential: credentialSettings,
    branch: branchSettings,
    destructive: destructiveSettings,
    production: productionSettings,
    kubectl: kubectlSettings,
    'self-protection': selfProtectionSettings,
    conditions: conditionsSettings,
    retry: retrySettings,
  },
  'The guards. `branch: off` is short for `branch: { mode: off }`.',
);

const profile = z.strictObject({ ...profileSettings, guards });

export const configSchema = z.strictObject({
  guards,
  conditions: conditionList,
  ...contextSettings,
  ...coordinationSettings,
  ...headlessSettings,
  profiles: setting(z.record(z.string(), profile), {}, 'Profiles for headless runs and select-profile, by name.'),
});

/** A profile as written: defaults would hide what it inherits. */
export type ProfileSettings = z.input<typeof profile>;
export type Config = Omit<z.output<typeof configSchema>, 'profiles'> & { profiles: Record<string, ProfileSettings> };
export type GuardId = keyof Config['guards'];
