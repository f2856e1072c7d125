import { expect, test } from 'vitest';
import { publishBroadcast } from '../../src/coordination/broadcasts/broadcasts.ts';
import { HOUR, MINUTE, SECOND } from '../../src/text/duration.ts';
import { team } from './team.ts';

const shows = async (response) => (await response).context.includes('BROADCAST');

test.each([
  ['session start', (pane) => pane.start()],
  ['a prompt', (pane) => pane.prompt()],
  ['PreToolUse', (pane) => pane.bash('ls')],
  ['PostToolUse', (pane) => pane.post('Bash', { command: 'ls' }, { stdout: '' })],
])('a broadcast shows at %s, once for each address', async (_, event) => {
  const { pane, operator } = team();
  await operator.ok('broadcast', 'send', 'CI is slow');
  const api = pane('api');
  expect((await event(api)).context).toMatch(/^BROADCAST 1 \(info.*\n<quoted from="operator">\nCI is slow\n/);
  expect(await shows(event(api))).toBe(false);
  await api.end();
  expect(await shows(event(pane('api')))).toBe(false);
  expect(await shows(event(pane('web')))).toBe(true);
});

test.each([
  ['info', 4 * HOUR, false, false],
  ['alert', HOUR, true, false],
  ['critical', 30 * MINUTE, true, true],
])('%s: its repeats and its lifetime', async (severity, lifetime, atPrompts, atToolCalls) => {
  const { pane, operator, advance } = team();
  await operator.ok('broadcast', 'send', 'do not deploy', '--severity', severity);
  const api = pane('api');
  expect(await shows(api.bash('ls'))).toBe(true);
  advance(119 * SECOND);
  expect(await shows(api.prompt())).toBe(false);
  advance(SECOND);
  expect(await shows(api.prompt())).toBe(atPrompts);
  advance(120 * SECOND);
  expect(await shows(api.bash('ls'))).toBe(atToolCalls);
  expect((await api.stop()).code).toBe(0);

  await api.ok('broadcast', 'ack', '1');
  advance(lifetime - 241 * SECOND);
  expect(await shows(api.prompt())).toBe(false);
  expect(await shows(pane('web').prompt())).toBe(true);
  expect(await operator.json('broadcast', 'list')).toMatchObject([
    { shownTo: ['api', 'web'], acknowledgedBy: ['api'] },
  ]);
  advance(SECOND);
  expect(await shows(pane('late').prompt())).toBe(false);
  expect(await operator.json('broadcast', 'list')).toEqual([]);
});

test('channels filter', async () => {
  const { pane, operator } = team();
  await operator.ok('broadcast', 'send', 'for-all');
  await operator.ok('broadcast', 'send', 'for-deploys', '--channel', 'deploys');
  await operator.ok('broadcast', 'send', 'for-deploy', '--channel', 'deploy');
  const heard = async (channels) =>
    (await pane(undefined, { WORKER_MODE_CHANNELS: channels }).start()).context.match(/for-\w+/g);
  expect(await heard(undefined)).toEqual(['for-all']);
  expect(await heard('ci, deploys')).toEqual(['for-all', 'for-deploys']);
  expect(await heard('*')).toEqual(['for-all', 'for-deploys', 'for-deploy']);
});

test('one can be for one address or one project, whatever its channel, and is stored once for an origin', async () => {
  const { pane, store, place } = team();
  const publish = (body, more) =>
    publishBroadcast(
      store,
      { from: 'feed', body, channel: 'news', ignoreChannels: true, origin: body, ...more },
      Date.now(),
    );
  expect(publish('for-api', { to: 'api' })).toEqual(publish('for-api', { to: 'api' }));
  publish('for-here', { project: place.project });
  publish('for-elsewhere', { project: place.home });
  expect((await pane('api').prompt()).context.match(/for-\w+/g)).toEqual(['for-api', 'for-here']);
  expect((await pane('web').prompt()).context.match(/for-\w+/g)).toEqual(['for-here']);
});

test('only its sender or the operator clears one', async () => {
  const { started, operator } = team();
  const api = await started('api');
  await operator.ok('broadcast', 'send', 'do not deploy', '--ttl', '2d');
  expect((await api.cli('broadcast', 'clear', '1')).code).toBe(1);
  await operator.ok('broadcast', 'clear', '1');
  expect(await shows(api.prompt())).toBe(false);
});

test('a critical one goes before mail, and what does not fit stays due', async () => {
  const { started, operator } = team();
  const api = await started('api');
  await operator.ok('broadcast', 'send', 'i'.repeat(8000));
  await operator.ok('msg', 'send', 'api', 'm'.repeat(8000));
  await operator.ok('broadcast', 'send', 'c'.repeat(8000), '--severity', 'critical');
  for (const letter of 'cmi') expect((await api.bash('ls')).context).toContain(letter.repeat(8000));
});

test.each([
  [['send', 'x', '--severity', 'loud'], 2],
  [['send', 'x', '--ttl', 'soon'], 2],
  [['send', 'x', '--channel', 'a,b'], 2],
  [['ack', 'first'], 2],
  [['ack', '9'], 1],
  [['clear', '9'], 1],
])('broadcast %j exits %i', async (args, code) => {
  expect((await team().operator.cli('broadcast', ...args)).code).toBe(code);
});
