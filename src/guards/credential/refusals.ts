import { isAbsolute, relative } from 'node:path';
import type { HookContext, Refusal } from '../../pipeline/feature.ts';
import { userHome } from '../../system/environment.ts';
import { isWithin, statOf } from '../../system/files.ts';
import { clip } from '../../text/printable.ts';
import { shellQuote } from '../../text/quote.ts';
import { dotenvKeys } from './dotenv.ts';
import { peek } from './files.ts';
import type { CredentialKind } from './known-files.ts';
import type { Leak, Secret } from './secret.ts';

const KINDS: Readonly<Record<CredentialKind, string>> = {
  dotenv: 'the dotenv file',
  key: 'the private key',
  store: 'the credential file',
  configured: 'the credential file',
  environment: 'the environment in',
};

const MOST_KEYS = 60;

export function refusalOf({ secret, sink, by }: Leak, context: HookContext): Refusal {
  const what = describe(secret, context);
  const program = `\`${clip(by, 80)}\``;
  switch (sink) {
    case 'copy':
      return {
        rule: 'credential.copy',
        found: `${program} would put ${what} into a file that is not protected as a credential.`,
        route:
          'Leave credential files out (`--exclude=".env*"`), or keep the copy beside the original under a name that ' +
          'stays protected (`cp .env .env.bak`). To keep a value, append it to a dotenv file.',
      };
    case 'network':
      return {
        rule: 'credential.upload',
        found: `${program} would send ${what} off this machine.`,
        route:
          'Leave credential files out (`--exclude=".env*"`), or send a template such as .env.example. To sign a request, ' +
          'put the variable in a header: `curl -H "Authorization: Bearer $API_TOKEN" URL`.',
      };
    case 'history':
      return {
        rule: 'credential.commit',
        found: `${program} would put ${what} into the repository's history.`,
        route: 'List credential files in .gitignore and add the other files; commit a template such as .env.example.',
      };
    case 'shown':
      return shown(secret, what, by === 'set -x' ? 'Tracing (`set -x`)' : program, context);
  }
}

function shown(secret: Secret, what: string, program: string, context: HookContext): Refusal {
  const found = `${program} would show ${what}.`;
  switch (secret.origin) {
    case 'file':
      return { rule: 'credential.read', found: found + keysOf(secret), route: fileRoute(secret, context) };
    case 'search':
      return {
        rule: 'credential.search',
        found: `The search reaches ${what} and would print from it.${keysOf(secret)}`,
        route:
          'Search a narrower folder, leave the file out (`--exclude=".env*"`, `-g "!.env*"`), or list file names only (`-l`).',
      };
    case 'variable':
      return {
        rule: 'credential.variable',
        found,
        route: `Pass the variable to the program that needs it, with no tracing or verbose output. To see if it is set: \`echo "\${${secret.name}:+set}"\`.`,
      };
    case 'environment':
      return {
        rule: 'credential.environment',
        found,
        route: 'List the names with `compgen -e`, or print one harmless variable: `printenv PATH`.',
      };
    case 'printer':
      return {
        rule: 'credential.token',
        found,
        route: 'Pipe it to the program that needs it, or capture it in the same command: `TOKEN=$(...) program`.',
      };
  }
}

function fileRoute({ kind, name }: Secret, context: HookContext): string {
  const path = shortPath(name, context).replace(/^(~\/)?(.*)$/s, (_, home = '', rest) => home + shellQuote(rest));
  if (kind === 'dotenv') {
    return (
      `Set a key without reading the file: \`printf '\\n%s\\n' 'NAME=value' >> ${path}\`. Check one: ` +
      `\`grep -q '^NAME=.' ${path} && echo set\`. Load them for a command: \`(set -a; . ${path.includes('/') ? path : `./${path}`}; COMMAND)\`.`
    );
  }
  if (kind === 'key')
    return `Give its path to the program that needs it. For its public half: \`ssh-keygen -y -f ${path}\`.`;
  return `Run the program that owns the file: it reads it by itself. To see if an entry is there: \`grep -c NAME ${path}\`.`;
}

export function describe({ origin, name, kind }: Secret, context: HookContext): string {
  if (origin === 'variable') return `the value of $${name}`;
  if (origin === 'printer') return `the credential from ${name}`;
  if (origin === 'environment') return `secret values from the environment (${name})`;
  return `${KINDS[kind ?? 'store']} ${shortPath(name, context)}`;
}

/** A sentence with a dotenv file's key names, which is usually all that the agent wanted. */
export function keysOf({ kind, name }: Secret): string {
  if (kind !== 'dotenv' || !isAbsolute(name)) return '';
  const content = peek(name);
  if (content === undefined) return statOf(name) ? '' : ' There is no such file here now.';
  const keys = dotenvKeys(content);
  const more = keys.length > MOST_KEYS ? ` and ${keys.length - MOST_KEYS} more` : '';
  return keys.length === 0 ? ' It has no keys.' : ` Its keys: ${keys.slice(0, MOST_KEYS).join(', ')}${more}.`;
}

function shortPath(path: string, { event, env }: HookContext): string {
  if (isWithin(path, event.cwd)) return relative(event.cwd, path);
  return isWithin(path, userHome(env)) ? `~/${relative(userHome(env), path)}` : path;
}
