import { CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../errors.ts';
import { createCli } from './cli.ts';
import { createProgram } from './program.ts';
import { warn } from './terminal.ts';

async function main(): Promise<void> {
  const cli = createCli(process.env, process.cwd());
  try {
    await createProgram(cli).parseAsync();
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
