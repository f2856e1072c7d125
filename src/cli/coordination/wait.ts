import { type Command, Option } from 'commander';
import { joinSwarm, memberAt } from '../../coordination/swarm/members.ts';
import { declareWait, endWait, LONGEST_REASON } from '../../coordination/swarm/waits.ts';
import { UsageError } from '../../errors.ts';
import { formatDuration, parseDuration } from '../../text/duration.ts';
import type { Cli } from '../cli.ts';
import { print } from '../terminal.ts';
import { callerOf, closeToWorkers, readBody } from './arguments.ts';
import { addSwarmCommand, chosenSwarm, type SwarmOption } from './swarm-option.ts';

type Options = SwarmOption & { for?: string; reason?: string; end?: boolean };

export function addWaitCommand(program: Command, cli: Cli): void {
  const { store, now } = cli;
  const description = 'Tell the operator that you are waiting for something. It returns at once.';
  closeToWorkers(addSwarmCommand(program, 'wait', description, "wait --for 20m --reason 'CI on the cart branch'"), cli)
    .option('--for <duration>', 'how long at most, such as 90s or 20m')
    .option('--reason <text>', 'what you are waiting for')
    .addOption(new Option('--end', 'end your wait early').conflicts(['for', 'reason']))
    .action(async (options: Options) => {
      const { address, kind } = callerOf(cli);
      if (options.end) {
        endWait(store, address);
        return print(`${address} is not waiting.`);
      }
      if (options.for === undefined || options.reason === undefined) {
        throw new UsageError('A wait needs both --for and --reason.');
      }
      const duration = parseDuration(options.for);
      const reason = await readBody(cli, options.reason, 'reason', LONGEST_REASON);
      const swarm = chosenSwarm(cli, options);
      if (kind === 'operator')
        throw new Error('A wait is an agent’s. Run this in a session, or set WORKER_MODE_AGENT.');
      store.transaction(() => {
        if (!memberAt(store, address)) joinSwarm(store, address, swarm, now());
        declareWait(store, address, { reason, until: now() + duration });
      });
      print(`${address} is waiting for up to ${formatDuration(duration)}.`);
    });
}
