import { isGitIgnored } from '../../project/repository.ts';
import { statOf } from '../../system/files.ts';
import { cliCommand } from '../../system/installation.ts';
import { shellQuote } from '../../text/quote.ts';
import { hasCurrentLauncher } from '../init.ts';
import { matchesEverything, type Registered } from '../merge.ts';
import { eventsOf } from '../registration.ts';
import { LAUNCHER, optionsFor, type Surroundings } from '../targets.ts';
import { type Check, error, ok, warning } from './check.ts';
import type { Source } from './sources.ts';

export function initCommand(source: Pick<Source, 'harness' | 'scope'>, { env }: Surroundings): string {
  return `${cliCommand(env)} init${optionsFor(source)}`;
}

export function usesLauncher({ handlers }: Source): boolean {
  return handlers.some(({ handler }) => handler.command.includes(LAUNCHER));
}

/** Whether a file registers every hook, for every tool, so that it can block. */
export function checkRegistration(source: Source, surroundings: Surroundings): Check[] {
  const { harness, file, handlers, problem } = source;
  if (problem) {
    const report = source.ours ? error : warning;
    return [report(`${harness}.settings`, `${problem}, so the whole file is ignored.`, 'Correct the file.')];
  }
  if (!source.ours) return [];

  const name = `${harness}.registration`;
  const missing = eventsOf(harness).filter((wanted) => !handlers.some(({ event }) => event === wanted));
  const faults = [
    ...(missing.length > 0 ? [`no hook for ${missing.join(', ')}`] : []),
    ...handlers.flatMap((found) => faultsOf(found, source).map((fault) => `${found.event} ${fault}`)),
  ];
  const repair = `Run: ${initCommand(source, surroundings)}`;
  return [
    faults.length > 0 ? error(name, `${file}: ${faults.join('; ')}.`, repair) : ok(name, `${file} has every hook.`),
    ...(usesLauncher(source) ? checkLauncher(source, repair, surroundings) : []),
  ];
}

function faultsOf({ event, matcher, handler }: Registered, { harness }: Source): string[] {
  const faults = {
    'has a matcher, so it misses the rest': !matchesEverything(matcher),
    'has an "if" filter, which misses other spellings of a command': 'if' in handler,
    'runs in the background, where it cannot block': !!(handler.async || handler.asyncRewake),
    'is not of type "command"': handler.type !== 'command',
    'lacks "onFailure": "block", so a crash lets the call run': event === 'PreToolUse' && handler.onFailure !== 'block',
    'is registered for the other harness': /--harness[ =]codex/.test(handler.command) !== (harness === 'codex'),
  };
  return Object.entries(faults).flatMap(([fault, found]) => (found ? [fault] : []));
}

function checkLauncher(source: Source, repair: string, { env }: Surroundings): Check[] {
  const { harness, scope, file, launcher } = source;
  const name = `${harness}.launcher`;
  // Running the hooks reports a missing one.
  if (!statOf(launcher)) return [];
  if (scope === 'project' && isGitIgnored(launcher, env) && !isGitIgnored(file, env)) {
    const message = `git ignores ${launcher} but not the settings that call it: in a clone every tool call would fail.`;
    return [error(name, message, `Run: git add -f ${shellQuote(launcher)}`)];
  }
  return hasCurrentLauncher(source) ? [] : [warning(name, `${launcher} is not this version's launcher.`, repair)];
}
