import type { Command } from 'commander';
import { findProject, type Project } from '../project/repository.ts';
import { Store } from '../store/store.ts';
import { type Environment, stateHome } from '../system/environment.ts';

/** What a command may use of the world. */
export interface Cli {
  env: Environment;
  cwd: string;
  project: Project;
  /** Opens at its first use, and is closed after the command. */
  store: Store;
  now(): number;
}

/** Adds one area's commands. An action throws a UsageError to exit 2, and any other error to exit 1. */
export type AddCommands = (program: Command, cli: Cli) => void;

export function createCli(env: Environment, cwd: string): Cli {
  return { env, cwd, project: findProject(cwd), store: new Store(stateHome(env)), now: Date.now };
}

/** A command with the example that its help shows. The example leaves out the leading `worker-mode`. */
export function addCommand(parent: Command, usage: string, description: string, example: string): Command {
  return parent.command(usage).description(description).addHelpText('after', `\nExample:\n  worker-mode ${example}`);
}
