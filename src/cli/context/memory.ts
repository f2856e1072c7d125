import { clearFailures, listFailures } from '../../context/memory/failures.ts';
import { formatDuration } from '../../text/duration.ts';
import { oneLine } from '../../text/printable.ts';
import { type AddCommands, addCommand } from '../cli.ts';
import { print, printListing } from '../terminal.ts';

export const addMemoryCommands: AddCommands = (program, { store, project, now }) => {
  const group = addCommand(program, 'memory', 'The commands that have failed in this project.', 'memory list');

  addCommand(group, 'list [program]', 'List remembered failures, and what worked next.', 'memory list npm --json')
    .option('--json', 'print JSON')
    .action((name: string | undefined, { json }: { json?: boolean }) => {
      const failures = listFailures(store, project.id, now(), name === undefined ? undefined : [name]);
      printListing(
        failures.map((failure) => ({ ...failure, at: new Date(failure.at).toISOString() })),
        json,
        {
          AGE: (row) => formatDuration(now() - Date.parse(row.at)),
          COMMAND: (row) => oneLine(row.command, 50),
          ERROR: (row) => oneLine(row.error.replace(/^Exit code \d+\n/, ''), 60),
          'WORKED NEXT': (row) => row.fix,
        },
        'No failures are remembered.',
      );
    });

  addCommand(group, 'clear [program]', "Forget this project's failures, or one program's.", 'memory clear npm').action(
    (name: string | undefined) => {
      const count = clearFailures(store, project.id, name);
      print(`Forgot ${count} ${count === 1 ? 'failure' : 'failures'}.`);
    },
  );
};
