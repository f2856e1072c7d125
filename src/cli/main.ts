import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../errors.ts';
import { VERSION } from '../system/installation.ts';
import { addAllowCommand } from './allow.ts';
import { createCli } from './cli.ts';
import { addConfigCommands } from './config.ts';
import { addContextCommands } from './context/commands.ts';
import { addCoordinationCommands } from './coordination/commands.ts';
import { addExplainCommand } from './explain.ts';
import { addHeadlessCommands } from './headless/commands.ts';
import { addHookCommands } from './hook.ts';
import { addInstallCommands } from './install/commands.ts';
import { addLogCommand } from './log.ts';
import { warn } from './terminal.ts';

const AREAS = [
  addInstallCommands,
  addHookCommands,
  addConfigCommands,
  addExplainCommand,
  addLogCommand,
  addAllowCommand,
  addCoordinationCommands,
  addContextCommands,
  addHeadlessCommands,
];

async function main(): Promise<void> {
  const cli = createCli(process.env, process.cwd());
  const program = new Command('worker-mode')
    .description('Guardrails for every agent session, and team coordination for the interactive ones.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', '\nExample:\n  worker-mode init && worker-mode doctor')
    .exitOverride();
  for (const addCommands of AREAS) addCommands(program, cli);
  try {
    await program.parseAsync();
  } finally {
    cli.store.close();
  }
}

// A reader such as `head` may leave before a listing ends.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
  process.exit();
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  warn(`worker-mode: ${messageOf(error)}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
});
