import { Command } from 'commander';
import { VERSION } from '../system/installation.ts';
import { addAllowCommand } from './allow.ts';
import type { Cli } from './cli.ts';
import { addConfigCommands } from './config.ts';
import { addContextCommands } from './context/commands.ts';
import { addCoordinationCommands } from './coordination/commands.ts';
import { addExplainCommand } from './explain.ts';
import { addHeadlessCommands } from './headless/commands.ts';
import { addHookCommands } from './hook.ts';
import { addInstallCommands } from './install/commands.ts';
import { addLogCommand } from './log.ts';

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

export function createProgram(cli: Cli): Command {
  const program = new Command('worker-mode')
    .description('Guardrails for every agent session, and team coordination for the interactive ones.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', '\nExample:\n  worker-mode init && worker-mode doctor')
    .exitOverride();
  for (const addCommands of AREAS) addCommands(program, cli);
  return program;
}
