import { mkdirSync } from 'node:fs';
import type { CodexInvocation } from '../harness/codex/app-server.ts';
import { configArgument } from '../harness/codex/toml.ts';
import { type CodexHook, listHooks, saveHookTrust } from '../harness/codex/trust.ts';
import { realPath } from '../system/files.ts';
import { findOnPath } from '../system/installation.ts';
import { harnessHome, mainCheckout, type Surroundings, type Target } from './targets.ts';

export function isFrom(hook: CodexHook, { file }: Target): boolean {
  return realPath(hook.sourcePath) === realPath(file);
}

/**
 * Makes a change to a Codex hooks file, then trusts our hooks in it and no others. Codex keys trust by position, so
 * a hook of the user's that was trusted and has moved is trusted again. Returns how many of ours are trusted, or
 * undefined when Codex is not installed.
 */
export async function changeWithTrust(
  target: Target,
  surroundings: Surroundings,
  change: () => void,
): Promise<number | undefined> {
  const invocation = trustingInvocation(surroundings);
  // A Codex that cannot answer fails below, after the change, which is what the user asked for.
  const before = invocation && (await listHooks(invocation).catch(() => undefined));
  change();
  if (!invocation) return undefined;

  const written = Object.values(target.hooks).map((groups) => groups[0]?.hooks[0]?.command);
  const isOurs = (hook: CodexHook): boolean => written.includes(hook.command);
  const hasMoved = (hook: CodexHook): boolean =>
    !!before?.hooks.some(
      (old) =>
        isFrom(old, target) &&
        old.currentHash === hook.currentHash &&
        old.key !== hook.key &&
        old.trustStatus === 'trusted' &&
        old.enabled,
    );
  const trusted = await saveHookTrust(invocation, (hook) => isFrom(hook, target) && (isOurs(hook) || hasMoved(hook)));
  return trusted.filter(isOurs).length;
}

// Codex lists a project's hooks only when it trusts the project. That also lets the project's config start programs,
// so it is assumed for these questions alone and stays the user's decision.
function trustingInvocation({ env, project }: Surroundings): CodexInvocation | undefined {
  const program = findOnPath('codex', env);
  if (!program) return undefined;
  mkdirSync(harnessHome('codex', env), { recursive: true });
  const cwd = mainCheckout(project);
  const args = [...configArgument('projects', { [cwd]: { trust_level: 'trusted' } }), '--enable', 'hooks'];
  return { program, cwd, env, args };
}
