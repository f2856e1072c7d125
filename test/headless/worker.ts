import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedClaude } from '../support/real-cli.ts';
import { scriptedCodex } from '../support/real-codex.ts';
import { scratch } from '../support/scratch.ts';

export const HARNESSES = ['claude', 'codex'];

/** A model's steps, in the terms of each harness. */
const STEPS = {
  claude: {
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (path) => ({ tool: 'Write', input: { file_path: path, content: 'written\n' } }),
    answer: (value) => ({ tool: 'StructuredOutput', input: value }),
    hang: { text: 'late', delayMs: 600_000 },
  },
  codex: {
    shell: (shell) => ({ shell, args: { login: false, yield_time_ms: 30_000 } }),
    write: (path) => ({ patch: `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch` }),
    answer: (value) => ({ text: JSON.stringify(value) }),
    hang: { hang: true },
  },
};

/** A scratch project with a real harness and its scripted model. `play` adds steps; `play(step, ...)` may be called again. */
export async function workplace(harness, options?) {
  const place = scratch(options);
  const pending = [];
  const next = (body) => {
    const step = (pending[0]?.repeat ? pending[0] : pending.shift()) ?? { text: 'done' };
    return typeof step === 'function' ? step(body) : step;
  };
  const start = harness === 'claude' ? scriptedClaude : scriptedCodex;
  const { model, env } = await start(place, [Object.assign(next, { repeat: true })]);
  Object.assign(place.env, env);
  const headless = (args, more?) => place.cli(['headless', ...args], more);
  return {
    ...place,
    ...STEPS[harness],
    write: place.write,
    edit: STEPS[harness].write,
    requests: model.requests,
    sent: () => JSON.stringify(model.requests),
    play: (...steps) => pending.push(...steps),
    headless,
    /** One `headless run`. The first argument is the profile, unless it is a flag. */
    work: (args = ['default'], more?) => headless(['run', '--input', 'go', '--harness', harness, ...args], more),
  };
}

/** Every file of a folder, as one text. */
export function contentsOf(folder) {
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n');
}
