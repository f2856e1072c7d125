import { describeUntrusted, loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { cliCommand } from '../../system/installation.ts';
import type { Cli } from '../cli.ts';
import { warn } from '../terminal.ts';

/** The config as the hooks see it, with a warning for whatever they leave out. */
export async function effectiveConfig({ project, env }: Cli): Promise<Config> {
  const { config, problems, untrusted } = await loadConfig(project, env);
  for (const problem of problems) warn(`worker-mode: config skipped: ${problem}`);
  if (untrusted) warn(`worker-mode: ${describeUntrusted(untrusted, cliCommand(env))}`);
  return config;
}
