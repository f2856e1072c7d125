import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { team } from './team.ts';

const answer = (model = 'claude') => ({ type: 'assistant', message: { model } });
const context = (text) => ({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [text] } });
const unused = (text) => ({ type: 'attachment', attachment: { type: 'hook_cancelled', stdout: text } });
const blocked = { type: 'system', subtype: 'informational' };
const filler = { type: 'api-request-blob', text: 'x'.repeat(10_000_000) };

/** A pane that has been shown a message at a prompt, and whose transcript the test writes. */
async function shown() {
  const self = team();
  const api = await self.started('api');
  await self.operator.ok('msg', 'send', 'api', 'rebase first');
  const path = join(self.place.root, 'transcript.jsonl');
  const send = (event, fields?) => api.send(event, { transcript_path: path, ...fields });
  const record = (entries) => appendFileSync(path, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  const { context: text } = await send('UserPromptSubmit', { prompt: 'go', prompt_id: 'one' });
  return { ...self, send, record, text };
}

test.each([
  ['an interrupted turn that the model had answered', 'UserPromptSubmit', (text) => [context(text), answer()], false],
  ['a turn interrupted before any answer', 'UserPromptSubmit', (text) => [context(text)], true],
  ['an API error', 'UserPromptSubmit', (text) => [context(text), answer('<synthetic>')], true],
  ['a prompt that another hook blocked', 'UserPromptSubmit', () => [blocked], true],
  ['a hook whose output the harness dropped', 'Stop', (text) => [unused(text), answer()], true],
  ['the same, with the answer not yet written', 'Stop', (text) => [unused(text)], true],
  ['the same, early in a long turn', 'Stop', (text) => [unused(text), filler, answer()], true],
  ['a text that only a subagent has', 'Stop', (text) => [{ ...context(text), isSidechain: true }, answer()], true],
  ['an answer that is not yet written', 'Stop', (text) => [context(text)], false],
  ['a text far into the turn', 'Stop', (text) => [filler, context(text), answer()], false],
  ['an empty transcript', 'Stop', () => [], false],
])('%s', async (_, next, entries, repeats) => {
  const { send, record, text, states } = await shown();
  record(entries(text));
  const { stdout, stderr } = await send(next, { prompt: 'again', prompt_id: 'two' });
  expect((stdout + stderr).includes('rebase first')).toBe(repeats);
  expect(await states('api')).toEqual([repeats ? 'delivered' : 'confirmed']);
});

test.each([
  ['pending if the model had not answered it', (text) => [context(text)], 'pending'],
  ['confirmed if it had', (text) => [context(text), answer()], 'confirmed'],
])('after a compaction it is %s', async (_, entries, state) => {
  const { send, record, text, states } = await shown();
  record(entries(text));
  await send('SessionStart', { source: 'compact' });
  expect(await states('api')).toEqual([state]);
});

test('a transcript in an unknown format costs two repeats, and the operator is told', async () => {
  const { send, record, states } = await shown();
  const stops = [];
  for (let round = 0; round < 3; round++) {
    record([{ kind: 'new' }]);
    stops.push(await send('Stop', { prompt_id: 'one', stop_hook_active: round > 0 }));
  }
  expect(stops.map(({ code }) => code)).toEqual([2, 2, 0]);
  expect(stops[2].notice).toContain('message 1 was shown 3 times and is not in the transcript');
  expect(await states('api')).toEqual(['confirmed']);
});
