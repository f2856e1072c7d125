import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { HARNESS_BIN } from './scratch.ts';
import { startScriptedResponses } from './scripted-responses.mjs';

export const CODEX = join(HARNESS_BIN, 'codex');

/**
 * Starts the scripted model for this test and writes a `~/.codex/config.toml` that points the real Codex at it.
 * Call it before anything else writes that file. `config` is more TOML tables. `model.play(steps)` adds steps.
 */
export async function scriptedCodex(place, steps = [], { config = '' } = {}) {
  const pending = [...steps];
  const next = (body) => {
    const step = pending[0]?.repeat ? pending[0] : pending.shift();
    return typeof step === 'function' ? step(body) : step;
  };
  const server = await startScriptedResponses([Object.assign(next, { repeat: true })]);
  onTestFinished(server.close);
  place.write({
    '~/.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${server.url}"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[features]
plugins = false

[analytics]
enabled = false

${config}
`,
  });
  const env = { PATH: HARNESS_BIN + delimiter + place.env.PATH, CODEX_HOME: join(place.home, '.codex') };
  return { model: { ...server, play: (more) => pending.push(...more) }, env };
}

/** One `codex exec` in the scratch project. `sent` is everything that the model was sent in it. */
export async function runCodex(place, scripted, steps, { env = {}, prompt = 'go', args = [] } = {}) {
  const before = scripted.model.requests.length;
  scripted.model.play(steps);
  const result = await place.run('codex', ['exec', '--json', '-s', 'danger-full-access', ...args, '-'], {
    env: { ...scripted.env, ...env },
    input: prompt,
  });
  const stream = result.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const requests = scripted.model.requests.slice(before);
  return { code: result.code, stderr: result.stderr, stream, requests, sent: JSON.stringify(requests) };
}
