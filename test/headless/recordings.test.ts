import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPO } from '../support/scratch.ts';
import { receipt, standIn } from './stand-in.ts';
import { HARNESSES, SCHEMA } from './worker.ts';

const folderOf = (harness) => join(REPO, 'test/recordings', harness, 'streams');
const CODEX_EXITS = JSON.parse(readFileSync(join(folderOf('codex'), 'index.json'), 'utf8'));

const ok = (fields) => ({ status: 'ok', reason: null, ...fields });
const failed = (code, fields?) => ({ status: 'failed', reason: { code }, ...fields });
const invalid = (path) => ({
  status: 'invalid',
  reason: { code: 'schema_mismatch', message: expect.stringContaining(path) },
});

/** For each recording: its result, and how the recorded session was launched and ended. */
const RECORDINGS = {
  claude: {
    'api-400': [failed('api_error', { output: null }), { exit: 1 }],
    'api-401': [failed('sign_in'), { exit: 1 }],
    'api-429': [failed('rate_limit'), { exit: 1 }],
    'api-429-then-success': [ok({ output: 'done', turns: 1 })],
    'api-500': [failed('api_error'), { exit: 1 }],
    'api-529': [failed('api_error'), { exit: 1 }],
    'background-subagent': [ok({ output: 'second', turns: 3, cost_usd: 0.0024 })],
    'hook-blocked': [ok({ denials: [{ tool: 'Bash' }] })],
    'hook-continue-false': [failed('hook_stopped')],
    'json-schema-mismatch': [invalid('/n: must be number'), { exit: 1, schema: true }],
    'json-schema-never-called': [invalid('not structured output'), { schema: true }],
    'json-schema-ok': [ok({ output: { n: 1 } }), { schema: true }],
    'json-schema-retry': [ok({ output: { n: 2 } }), { schema: true }],
    'many-tools': [ok({ output: 'done', cost_usd: 0.0132 })],
    'max-budget': [failed('cost_limit', { cost_usd: 0.8004 }), { exit: 1 }],
    'max-turns': [failed('turn_limit', { turns: 2 }), { exit: 1 }],
    'permission-denied': [ok({ denials: [{ tool: 'Bash' }] })],
    resume: [ok({ cost_usd: 0.0006, usage: { input_tokens: 100 } }), { from: '--resume' }],
    'resume-fork': [ok({ cost_usd: 0.0006, cache: 'miss' }), { from: '--fork' }],
    'resume-missing': [failed('cli_error'), { exit: 1, hooks: false, from: '--resume' }],
    sigint: [failed('interrupted')],
    sigterm: [failed('interrupted', { cost_usd: null }), { exit: 143 }],
    'stop-block-cap': [failed('hook_stopped')],
    success: [ok({ output: 'done', turns: 2, cost_usd: 0.0012, context_tokens: 100 })],
    'success-with-hook-events': [ok({ output: 'done' })],
  },
  // The session file, which has Codex's figures and its only word of a signal, was not recorded.
  codex: {
    'approval-rejected': [ok({ denials: [{ tool: 'Bash' }] })],
    'code-mode': [ok({ output: 'All done.' })],
    'endpoint-down': [failed('interrupted'), { exit: 137 }],
    'endpoint-down-bounded': [failed('api_error')],
    fork: [ok({ usage: null }), { from: '--fork' }],
    'hash-trusted': [ok({ output: 'done' })],
    'hook-denied': [ok({ output: 'done' })],
    'hooks-file-malformed': [failed('hooks_not_loaded'), { hooks: false }],
    'hooks-untrusted': [failed('hooks_not_loaded'), { hooks: false }],
    'http-400': [failed('api_error')],
    'http-401': [failed('sign_in')],
    'http-429': [failed('rate_limit')],
    'http-429-usage-limit': [failed('rate_limit')],
    'http-500': [failed('api_error')],
    'http-recovers': [ok({ output: 'ok' })],
    'prompt-blocked': [failed('prompt_blocked')],
    resume: [ok({ usage: null }), { from: '--resume' }],
    'sandbox-denied': [ok({ output: 'done' })],
    'schema-violated': [invalid('not structured output'), { schema: true }],
    sigterm: [failed('missing_result')],
    'stop-blocked-once': [ok({ output: 'done' })],
    subagent: [ok({ output: 'done' })],
    success: [ok({ output: 'All done.', usage: { input_tokens: 1300, output_tokens: 130 }, cost_usd: null })],
  },
};

function replay(harness, name, { exit = harness === 'codex' ? CODEX_EXITS[name].exitCode : 0, hooks = true } = {}) {
  const file = join(folderOf(harness), `${name}.jsonl`);
  const [, session] = /"(?:session|thread)_id": ?"(.+?)"/.exec(readFileSync(file, 'utf8'));
  return `${hooks ? receipt(session) : ''}\ncat '${file}'\nexit ${exit}`;
}

describe.each(HARNESSES)('%s', (harness) => {
  test('no recording is left out', () => {
    const streams = readdirSync(folderOf(harness)).filter((name) => name.endsWith('.jsonl'));
    const tested = Object.keys(RECORDINGS[harness]).map((name) => `${name}.jsonl`);
    expect(tested.sort()).toEqual(streams.sort());
  });

  test.each(Object.entries(RECORDINGS[harness]))('%s', async (name, [expected, launch = {}]) => {
    const place = standIn(replay(harness, 'success'), harness);
    place.write({ 'schema.json': JSON.stringify(SCHEMA) });
    const source = launch.from ? [launch.from, (await place.work(['default', '--keep-session'])).json.run] : [];
    place.become(replay(harness, name, launch));
    const { code, json } = await place.work([
      'default',
      ...source,
      ...(launch.schema ? ['--schema', 'schema.json'] : []),
    ]);
    expect(json).toMatchObject(expected);
    expect(code).toBe(expected.status === 'ok' ? 0 : 1);
  });
});
