import { basename } from 'node:path';
import { type LogEntry, readLog } from '../../audit/log.ts';
import { listBroadcasts } from '../../coordination/broadcasts/broadcasts.ts';
import { type LedgerEvent, listEvents } from '../../coordination/ledger/events.ts';
import { listParticipants, type Participant } from '../../coordination/overview.ts';
import { isAbandoned } from '../../coordination/swarm/claims.ts';
import { listSwarms, type Swarm } from '../../coordination/swarm/swarms.ts';
import { listTasks, notesOn, type Task } from '../../coordination/swarm/tasks.ts';
import { formatDuration } from '../../text/duration.ts';
import { oneLine } from '../../text/printable.ts';
import type { Cli } from '../cli.ts';
import { type Columns, print, printStyled, printTable } from '../terminal.ts';

export interface SwarmReport extends Swarm {
  members: Participant[];
  tasks: Task[];
  unhandled: LedgerEvent[];
  workers: Participant[];
  blocks: LogEntry[];
}

const MOST_ROWS = 20;
const RECENT_BLOCKS = 5;
const LONGEST_CELL = 60;

export function reportOn(cli: Cli, swarm: Swarm): SwarmReport {
  const { store } = cli;
  const participants = listParticipants(store, cli.now());
  return {
    ...swarm,
    members: participants.filter((participant) => participant.swarm === swarm.name),
    tasks: listTasks(store, swarm.name),
    unhandled: unhandledIn(cli, swarm),
    workers: participants.filter(({ kind }) => kind === 'worker'),
    blocks: recentBlocks(cli),
  };
}

export function printSwarm(cli: Cli, { name, goal, members, tasks, unhandled, workers, blocks }: SwarmReport): void {
  const done = tasks.filter(({ state }) => state === 'done');
  printStyled('bold', `Swarm ${name}: ${done.length} of ${tasks.length} tasks done`);
  print(`Goal: ${oneLine(goal, 300)}`);
  if (members.length === 0) print('No members.');
  printSection('Members', members, paneColumns(cli));
  printSection('Tasks', [...tasks.filter(({ state }) => state !== 'done'), ...done], taskColumns(cli));
  printSection('Unhandled events', unhandled, eventColumns(cli));
  printActivity(cli, workers, blocks);
}

export function printStatus(cli: Cli): void {
  const { store, now } = cli;
  const participants = listParticipants(store, now());
  const ofKind = (kind: Participant['kind']): Participant[] => participants.filter((one) => one.kind === kind);
  const panes = [...ofKind('pane'), ...ofKind('address')];
  printStyled('bold', `Live panes: ${ofKind('pane').length}. Live workers: ${ofKind('worker').length}.`);
  printSection('Panes', panes, { ...paneColumns(cli), SWARM: ({ swarm }) => swarm, PROJECT: projectName });
  printSection('Broadcasts', listBroadcasts(store, now()).reverse(), {
    ID: ({ id }) => id,
    SEVERITY: ({ severity }) => severity,
    LEFT: ({ expires }) => formatDuration(expires - now()),
    BODY: ({ body }) => oneLine(body, LONGEST_CELL),
  });
  const unhandled = listSwarms(store).flatMap((swarm) => unhandledIn(cli, swarm));
  printSection('Unhandled events', unhandled, eventColumns(cli));
  printActivity(cli, ofKind('worker'), recentBlocks(cli));
}

export function taskColumns({ store, now }: Cli): Columns<Task> {
  return {
    TASK: ({ id }) => id,
    STATE: ({ state }) => state,
    HOLDER: (task) => (isAbandoned(store, task, now()) ? `${task.holder} (gone)` : task.holder),
    TITLE: ({ title }) => oneLine(title, LONGEST_CELL),
    'LATEST NOTE': (task) =>
      notesOn(store, task, 1).map(({ from, body }) => oneLine(`${from}: ${body}`, LONGEST_CELL))[0],
  };
}

export function eventColumns({ now }: Cli): Columns<LedgerEvent> {
  return {
    ID: ({ id }) => id,
    STATE: ({ state }) => state,
    FROM: ({ from }) => from,
    'WAITS FOR': ({ waitingFor }) => waitingFor.join(', ') || null,
    TASK: ({ task }) => task,
    AGE: ({ at }) => formatDuration(now() - at),
    BODY: ({ body }) => body,
  };
}

function paneColumns({ now }: Cli): Columns<Participant> {
  return {
    ADDRESS: ({ address }) => address,
    STATE: ({ state }) => state,
    SEEN: ({ seen }) => seen && `${formatDuration(now() - seen)} ago`,
    MAIL: ({ mail }) => mail,
    EVENTS: ({ events }) => events,
    LANE: ({ lane }) => lane,
    TASK: ({ task }) => task,
    WAIT: ({ wait }) => wait && `${oneLine(wait.reason, LONGEST_CELL)} (${formatDuration(wait.until - now())} left)`,
  };
}

function printActivity({ now }: Cli, workers: Participant[], blocks: LogEntry[]): void {
  printSection('Live workers', workers, {
    SESSION: ({ session }) => session,
    RUN: ({ run }) => run,
    PID: ({ pid }) => pid,
    PROJECT: projectName,
  });
  printSection('Recent blocks', blocks, {
    AGE: ({ at }) => formatDuration(now() - at),
    RULE: ({ rule }) => rule,
    'RUN OR SESSION': ({ run, session }) => run ?? session?.slice(0, 8),
    DETAIL: ({ detail }) => oneLine(detail, LONGEST_CELL),
  });
}

function printSection<Row>(title: string, rows: readonly Row[], columns: Columns<Row>): void {
  if (rows.length === 0) return;
  printStyled('cyan', `\n${title}`);
  printTable(rows.slice(0, MOST_ROWS), columns);
  if (rows.length > MOST_ROWS) print(`and ${rows.length - MOST_ROWS} more`);
}

function projectName({ project }: Participant): string | null {
  return project && basename(project);
}

function unhandledIn({ store }: Cli, { name }: Swarm): LedgerEvent[] {
  return listEvents(store, name).filter(({ state }) => state === 'unhandled');
}

function recentBlocks({ store }: Cli): LogEntry[] {
  return readLog(store, { kind: 'block', limit: RECENT_BLOCKS });
}
