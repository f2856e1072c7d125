import { UsageError } from '../errors.ts';
import { redact } from '../secrets/redact.ts';
import { oneLine } from '../text/printable.ts';

/** Whoever runs a command outside any session. No pane can have this address. */
export const OPERATOR = 'operator';

const RUN_PREFIX = 'run:';

export const NAME_RULE = 'up to 80 letters, digits and _ . @ : + / -, starting with a letter or digit';

/** Names appear outside the fences in what a model reads, so they cannot hold a sentence. */
export function isName(text: string): boolean {
  // The Unicode classes take a millisecond to compile, and most names do without them.
  const wellFormed =
    /^[A-Za-z\d][\w.@:+/-]{0,79}$/.test(text) || /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@:+/-]{0,79}$/u.test(text);
  return wellFormed && redact(text) === text;
}

/** An accent is the same whichever way the keyboard encodes it. */
export function tidyName(text: string | undefined): string {
  return (text ?? '').trim().normalize();
}

/** The name of an address, channel, swarm or task as typed, or a usage error. */
export function parseName(text: string, what: string): string {
  const name = tidyName(text);
  if (isName(name)) return name;
  throw new UsageError(`${quoteName(text)} is not a valid ${what}: use ${NAME_RULE}.`);
}

/** For a name that may be anything. */
export function quoteName(text: string): string {
  return `"${oneLine(redact(text.slice(0, 1000)), 80)}"`;
}

/** How a worker run signs its mail. */
export function runAddress(run: string): string {
  return RUN_PREFIX + oneLine(redact(run), 76).replace(/[^\w.@:+/-]/g, '-');
}

export function isRunAddress(address: string): boolean {
  return address.startsWith(RUN_PREFIX);
}

export function isPaneAddress(name: string): boolean {
  return isName(name) && name !== OPERATOR && !isRunAddress(name);
}
