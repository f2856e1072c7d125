import type { Command } from 'commander';
import { assignTask, type Claimant, claimTask, endClaim } from '../../coordination/swarm/claims.ts';
import {
  addNote,
  addTask,
  getTask,
  isHeldBy,
  LONGEST_TITLE,
  listTasks,
  notesOn,
  type Task,
} from '../../coordination/swarm/tasks.ts';
import { parseName } from '../../sessions/names.ts';
import { isLive } from '../../sessions/session.ts';
import { addCommand, type Cli } from '../cli.ts';
import { print, printJson, printListing } from '../terminal.ts';
import { callerOf, closeToWorkers, type JsonOption, readBody } from './arguments.ts';
import { taskColumns } from './screens.ts';
import { addSwarmCommand, agentNamed, chosenSwarm, type SwarmOption } from './swarm-option.ts';

type Options = SwarmOption & JsonOption;

export function addTaskCommands(program: Command, cli: Cli): void {
  const { store, now } = cli;
  const group = closeToWorkers(addCommand(program, 'task', 'The tasks of a swarm.', 'task list --swarm shop'), cli);
  const taskNamed = (id: string, options: SwarmOption): Task =>
    getTask(store, { swarm: chosenSwarm(cli, options), id });

  addSwarmCommand(group, 'add <id>', 'Add a task.', "task add cart --title 'Build the cart API' --swarm shop")
    .requiredOption('--title <text>', `what to do, in at most ${LONGEST_TITLE} characters`)
    .option('--description <text>', 'the details; - reads them from stdin')
    .action(async (given: string, options: SwarmOption & { title: string; description?: string }) => {
      const id = parseName(given, 'task id');
      const title = await readBody(cli, options.title, 'title', LONGEST_TITLE);
      const description = options.description?.trim() ? await readBody(cli, options.description, 'description') : '';
      const swarm = chosenSwarm(cli, options);
      addTask(store, { swarm, id, title, description }, now());
      print(`Added task ${id} to the swarm ${swarm}.`);
    });

  addSwarmCommand(group, 'list', 'List the tasks.', 'task list --swarm shop')
    .option('--json', 'print a JSON array, with descriptions and all notes')
    .action((options: Options) => {
      const tasks = listTasks(store, chosenSwarm(cli, options)).map((task) => ({
        ...task,
        notes: notesOn(store, task),
      }));
      printListing(tasks, options.json, taskColumns(cli), 'No tasks.');
    });

  addSwarmCommand(group, 'claim <id>', 'Take a task that is open, or whose holder has died.', 'task claim cart')
    .option('--json', 'print the task as JSON, whoever holds it')
    .action((id: string, options: Options) => {
      const claimant = claimantOf(cli);
      const task = claimTask(store, taskNamed(id, options), claimant, now());
      if (options.json) printJson(task);
      if (!isHeldBy(task, claimant.address)) throw new Error(`${describe(task)} You did not get it.`);
      if (!options.json) print(describe(task));
    });

  addSwarmCommand(
    group,
    'assign <id> <agent>',
    'Move the claim to an agent, whoever holds it.',
    'task assign cart web',
  ).action((id: string, agent: string, options: SwarmOption) => {
    const task = taskNamed(id, options);
    print(describe(assignTask(store, task, { from: callerOf(cli).address, to: agentNamed(cli, agent) }, now())));
  });

  addSwarmCommand(group, 'release <id>', 'End the claim and leave the task open.', 'task release cart').action(
    (id: string, options: SwarmOption) =>
      print(describe(endClaim(store, taskNamed(id, options), 'open', claimantOf(cli), now()))),
  );

  addSwarmCommand(
    group,
    'note <id> <text>',
    'Add a note. A text of - is read from stdin.',
    "task note cart 'Tests pass.'",
  ).action(async (id: string, text: string, options: SwarmOption) => {
    const body = await readBody(cli, text, 'note');
    const task = taskNamed(id, options);
    addNote(store, task, { from: callerOf(cli).address, body, at: now() });
    print(`Added the note to task ${task.id}.`);
  });

  addSwarmCommand(group, 'done <id>', 'End the claim and mark the task done.', 'task done cart').action(
    (id: string, options: SwarmOption) =>
      print(describe(endClaim(store, taskNamed(id, options), 'done', claimantOf(cli), now()))),
  );
}

function claimantOf(cli: Cli): Claimant {
  const { address, session } = callerOf(cli);
  // The session that runs this command is alive. If it looks dead from here, so would every other.
  return { address, blind: session?.ending === null && !isLive(session) };
}

function describe({ id, state, holder, generation }: Task): string {
  return `Task ${id} is ${state === 'claimed' ? `held by ${holder} (generation ${generation})` : state}.`;
}
