import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE } from '../../src/text/duration.ts';
import { noteFeed } from '../support/note-feed.ts';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';

function brain(settings = { every: 1 }) {
  const place = scratch();
  const note = (name, text) => place.write({ [`~/.worker-mode/brain/${name}.md`]: text });
  place.write({ '~/.worker-mode/config.yaml': JSON.stringify({ brain: settings }) });
  note('old', 'Known from the start.');
  return { place, note, listed: async () => (await place.cli(['broadcast', 'list', '--json'])).json };
}

async function started(place, env = {}) {
  const agent = session(place, { env });
  await agent.start();
  return agent;
}

const notesIn = ({ context }) => [...context.matchAll(/channel brain.*\n.*\n# .*\n(.*)/g)].map((match) => match[1]);
const nextCall = async (agent) => notesIn(await agent.bash('true'));

test('at every 20th call a pane is shown the new and changed notes, and no others', async () => {
  const { place, note } = brain({});
  const pane = await started(place);
  note('news', 'First version.');
  const shown = {};
  for (let call = 1; call <= 60; call++) {
    if (call === 45) note('news', 'Second version.');
    for (const text of await nextCall(pane)) shown[call] = [...(shown[call] ?? []), text];
  }
  expect(shown).toEqual({ 20: ['First version.'], 60: ['Second version.'] });
});

test('a worker gets the notes at its start, then neither refreshes nor publishes', async () => {
  const feed = await noteFeed([{ name: 'f', text: 'One.' }]);
  const { place, listed } = brain({ every: 1, url: feed.url });
  const [worker, pane] = [await started(place, { WORKER_RUN: '1' }), await started(place)];
  feed.answer = [{ name: 'f', text: 'Two.' }];
  expect((await worker.bash('true')).context).toBe('');
  expect((await pane.bash('true', { agent_id: 'child' })).context).toBe('');
  expect(feed.requests).toHaveLength(2);
  expect(await listed()).toEqual([]);
  expect(await nextCall(pane)).toEqual(['Two.']);
});

test('each pane is shown what is new to it, whatever its channels', async () => {
  const { place, note } = brain();
  const [first, second] = [await started(place), await started(place, { WORKER_MODE_CHANNELS: 'ops' })];
  note('news', 'News.');
  expect(await nextCall(first)).toEqual(['News.']);
  const late = session(place);
  expect((await late.start()).context.match(/News\./g)).toHaveLength(1);
  expect(await nextCall(late)).toEqual([]);
  expect(await nextCall(second)).toEqual(['News.']);
  expect(await nextCall(first)).toEqual([]);
});

test('a note that is only saved again or reordered is not new, and one changed back is', async () => {
  const { place, note } = brain();
  const pane = await started(place);
  note('old', '---\r\npriority: 9\r\n---\r\nKnown from the start.\r\n\r\n');
  expect(await nextCall(pane)).toEqual([]);
  for (const text of ['Changed.', 'Known from the start.']) {
    note('old', text);
    expect(await nextCall(pane)).toEqual([text]);
  }
});

test('severity and ttl carry over, and the broadcast ends when its note changes or goes', async () => {
  const { place, note, listed } = brain();
  const pane = await started(place);
  for (const text of ['Frozen.', 'Still frozen.']) {
    note('freeze', `---\nseverity: critical\nttl: 10m\n---\n${text}`);
    await pane.bash('true');
  }
  const live = await listed();
  expect(live).toMatchObject([{ severity: 'critical', channel: 'brain', body: '# freeze\nStill frozen.' }]);
  expect(new Date(live[0].expires) - new Date(live[0].at)).toBe(10 * MINUTE);
  rmSync(join(place.stateHome, 'brain/freeze.md'));
  await pane.bash('true');
  expect(await listed()).toEqual([]);
});

test('after compaction, an alert that the start has just shown is not repeated', async () => {
  const { place, note } = brain();
  const pane = await started(place);
  note('freeze', '---\nseverity: alert\n---\nFrozen.');
  await pane.bash('true');
  expect((await pane.start('compact')).context).toContain('Frozen.');
  pane.now = Date.now() + 5 * MINUTE;
  expect((await pane.prompt()).context).toBe('');
});

test('more changes than one call holds arrive over the next checks', async () => {
  const { place, note } = brain();
  const pane = await started(place);
  for (const letter of 'abc') note(letter, letter.repeat(4000));
  const initials = async () => (await nextCall(pane)).map((text) => text[0]).join('');
  expect([await initials(), await initials(), await initials()]).toEqual(['ab', 'c', '']);
});

test('a feed that fails repeats nothing, and the operator is told once', async () => {
  const feed = await noteFeed([{ text: 'One.' }]);
  const pane = await started(brain({ every: 1, url: feed.url }).place);
  feed.answer = (response) => response.writeHead(503).end();
  expect(await pane.bash('true')).toMatchObject({ code: 0, context: '', notice: expect.stringContaining('HTTP 503') });
  expect(await pane.bash('true')).toMatchObject({ context: '', notice: '' });
});
