import type { Command } from 'commander';
import { memberAt } from '../../coordination/swarm/members.ts';
import { getSwarm } from '../../coordination/swarm/swarms.ts';
import { UsageError } from '../../errors.ts';
import { describeUnknown, resolveAddress } from '../../sessions/addresses.ts';
import { addCommand, type Cli } from '../cli.ts';
import { warn } from '../terminal.ts';
import { callerOf } from './arguments.ts';

export interface SwarmOption {
  swarm?: string;
}

/** A command that works on one swarm. */
export function addSwarmCommand(...definition: Parameters<typeof addCommand>): Command {
  return addCommand(...definition).option('--swarm <name>', 'the swarm (default: WORKER_MODE_SWARM)');
}

export function chosenSwarm(cli: Cli, { swarm }: SwarmOption): string {
  const { store, env } = cli;
  const { address, session } = callerOf(cli);
  const bound = session?.guest ? undefined : env.WORKER_MODE_SWARM;
  const name = swarm ?? (bound?.trim() || memberAt(store, address)?.swarm);
  if (name !== undefined) return getSwarm(store, name).name;
  const hint = session?.guest ? ': this session is outside the swarm that it inherited' : ' or WORKER_MODE_SWARM';
  throw new UsageError(`Name the swarm with --swarm${hint}.`);
}

/** Work is often handed out before its pane starts, so a new name is accepted, with a warning in case it is a slip. */
export function agentNamed({ store }: Cli, name: string): string {
  const { address, known } = resolveAddress(store, name);
  if (!known) warn(`worker-mode: ${describeUnknown(store, address)} This waits for a pane of that name.`);
  return address;
}
