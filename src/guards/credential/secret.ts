import type { CredentialKind } from './known-files.ts';
import type { Line } from './lines.ts';

/** Something that must not get out, as it moves through a call. It never holds a value outside `lines`. */
export interface Secret {
  origin: 'file' | 'search' | 'variable' | 'environment' | 'printer';
  /** For the refusal: a path, a variable's name or a command. */
  name: string;
  kind?: CredentialKind;
  /** The text as it is at this point, where that can be known, so that a filter is judged by what it leaves. */
  lines?: readonly Line[];
  /** A program has joined or encoded `lines`: they still say which variables it sets, but not what a filter leaves. */
  scrambled?: boolean;
}

/** Where a program puts a secret. A `path` is absolute. */
export type Destination = 'stdout' | 'stderr' | 'network' | 'history' | { path: string };

export interface Move {
  secret: Secret;
  to: Destination;
}

export interface Leak {
  secret: Secret;
  sink: 'shown' | 'copy' | 'network' | 'history';
  /** The program or tool that lets it out. */
  by: string;
}

export function move(secrets: readonly Secret[], to: Destination): Move[] {
  return secrets.map((secret) => ({ secret, to }));
}

const MOST_SECRETS = 200;

/** Without repeats, and bounded: a script can double what it carries with every command. */
export function distinct(secrets: readonly Secret[]): Secret[] {
  return [...new Set(secrets)].slice(0, MOST_SECRETS);
}

export function scrambled(secrets: readonly Secret[]): Secret[] {
  return secrets.map((secret) => (secret.scrambled ? secret : { ...secret, scrambled: true }));
}

/**
 * What is left of secrets after a filter: nothing of one whose remaining lines give nothing away. The filter returns
 * undefined when it cannot tell.
 */
export function filtered(
  secrets: readonly Secret[],
  filter: (lines: readonly Line[], secret: Secret) => readonly Line[] | undefined,
): Secret[] {
  return secrets.flatMap((secret) => {
    const lines = secret.lines && !secret.scrambled ? filter(secret.lines, secret) : undefined;
    if (!lines) return scrambled([secret]);
    return lines.some((line) => line.hidden) ? [{ ...secret, lines }] : [];
  });
}
