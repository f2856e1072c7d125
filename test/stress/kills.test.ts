import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLI, REPO, scratch } from '../support/scratch.ts';
import { report, SEED, scaled, TIMEOUT } from './scale.ts';
import { liveSession, mailIn, query } from './store-use.ts';

const KILLS = scaled(20, 500);

test(`${KILLS} hooks killed at random moments lose nothing`, { timeout: TIMEOUT }, async () => {
  const place = scratch();
  const pane = liveSession(place, { WORKER_MODE_AGENT: 'pane' });
  const transcript = join(place.root, 'transcript.jsonl');
  const record = (entry) => appendFileSync(transcript, `${JSON.stringify({ ...entry, timestamp: new Date() })}\n`);
  const moments = fc.sample(fc.noBias(fc.integer({ min: 40, max: 130 })), { seed: SEED, numRuns: 5000 });
  const lifetimes = new Map();
  const [accepted, seen] = [[], []];
  let [turn, runs, kills, sent] = [0, 0, 0, 0];

  /** Aims at the second half of the process's life, where the store is used. */
  async function run(args, input, inDanger) {
    const usual = lifetimes.get(args[0]);
    const timeout = inDanger && usual ? Math.ceil((usual * moments[runs++ % moments.length]) / 100) : undefined;
    const start = performance.now();
    const result = await place.run('node', args, { env: pane.env, input, timeout, killSignal: 'SIGKILL' });
    if (!timeout) lifetimes.set(args[0], performance.now() - start);
    return result;
  }

  /** As the harness does: a killed hook's output is thrown away, and the transcript has only what the model got. */
  async function hook(event, fields, inDanger) {
    const payload = {
      session_id: pane.id,
      cwd: place.project,
      transcript_path: transcript,
      prompt_id: `turn-${turn}`,
      ...fields,
    };
    const { code, signal, stdout, stderr } = await run(
      [join(REPO, 'dist/hooks', `${event}.cjs`)],
      JSON.stringify(payload),
      inDanger,
    );
    if (signal) return kills++;
    expect(stdout).not.toContain('systemMessage');
    const text = code === 2 ? stderr : stdout;
    seen.push(...mailIn(text));
    if (text) record({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [text] } });
  }

  async function playTurn(inDanger) {
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: `call-${++turn}`, tool_response: {} };
    for (const [event, fields] of [
      ['UserPromptSubmit', { prompt: 'go' }],
      ['PreToolUse', call],
      ['PostToolUse', call],
      ['Stop', {}],
    ]) {
      if (kills < KILLS) {
        const body = `mail-${sent++}`;
        if ((await run([CLI, 'msg', 'send', 'pane', body], '', inDanger && runs % 5 === 0)).code === 0)
          accepted.push(body);
      }
      await hook(event, fields, inDanger);
      record({ type: 'assistant', message: { model: 'scripted' } });
    }
  }

  await pane.start();
  while (kills < KILLS) await playTurn(turn % 5 !== 0);
  for (const _ of [1, 2, 3]) await playTurn(false);

  expect(accepted.filter((body) => !seen.includes(body))).toEqual([]);
  expect(query(place, 'SELECT DISTINCT state FROM messages')).toEqual([{ state: 'confirmed' }]);
  expect(query(place, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  report(
    `${kills} hooks killed; ${accepted.length} messages accepted, none lost, ${seen.length - new Set(seen).size} repeated`,
  );
});
