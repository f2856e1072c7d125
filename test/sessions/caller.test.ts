import { expect, test } from 'vitest';
import { boundTo, swarm, team } from '../coordination/team.ts';

const signature = async (caller) => (await caller.json('msg', 'send', 'operator', 'hello')).from;

test('a command acts as its session, else as WORKER_MODE_AGENT, else as the operator', async () => {
  const { started, as, operator } = team();
  const api = await started('api');
  expect(await signature(as({ CLAUDE_CODE_SESSION_ID: api.id, WORKER_MODE_AGENT: 'web' }))).toBe('api');
  expect(await signature(as({ CLAUDE_CODE_SESSION_ID: api.id, WORKER_MODE_AGENT: 'operator' }))).toBe('api');
  expect(await signature(as({ WORKER_MODE_AGENT: 'web' }))).toBe('web');
  expect(await signature(operator)).toBe('operator');
});

test('a session that no hook has seen is neither the operator nor the pane whose name it inherited', async () => {
  const { started, as } = team();
  await started('api');
  expect(await signature(as({ CLAUDE_CODE_SESSION_ID: 'unseen' }))).toBe('unseen');
  expect(await signature(as({ CLAUDE_CODE_SESSION_ID: 'unseen', WORKER_MODE_AGENT: 'api' }))).toBe('unseen');
});

test('Codex inside Claude Code acts as the inner session', async () => {
  const { started, as } = team();
  const outer = await started('api');
  const inner = await started('review', {}, { harness: 'codex' });
  expect(await signature(as({ ...outer.env, CODEX_THREAD_ID: inner.id }))).toBe('review');
});

test('a worker signs with its run, also when its shell lost the flag, and cannot be written to', async () => {
  const { worker, as, operator } = team();
  const run = worker('api', { WORKER_RUN_ID: 'nightly' });
  await run.start();
  expect(await signature(run)).toBe('run:nightly');
  expect(await signature(as({ CODEX_THREAD_ID: run.id }))).toBe('run:nightly');
  for (const address of ['run:nightly', 'nightly', run.id]) {
    const refused = await operator.cli('msg', 'send', address, 'hello', '--create');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('never reads mail') });
  }
  expect((await operator.cli('msg', 'reply', '1', 'thanks')).stderr).toContain('never reads mail');
  expect(await operator.json('msg', 'inbox')).toHaveLength(2);
});

const CHANGING = [
  'msg read 1',
  'msg reply 1 yes',
  'msg close 1',
  'broadcast send hello',
  'broadcast ack 1',
  'broadcast clear 1',
  'swarm create other --goal none',
  'swarm goal shop none',
  'task add more --title more',
  'task claim tax',
  'task assign cart web',
  'task release cart',
  'task note cart hello',
  'task done cart',
  'ledger post hello',
  'ledger ack 1',
  'ledger ingest plan.md',
  'wait --for 5m --reason ci',
];
const OPEN = [
  'status',
  'msg inbox',
  'msg send api hello',
  'broadcast list',
  'swarm list',
  'swarm show shop',
  'task list',
  'ledger list',
];

test('in a worker, only listings and msg send work', async () => {
  const { started, worker } = await swarm();
  await started('api', boundTo('cart'));
  const run = worker('api', boundTo('cart'));
  for (const command of CHANGING) {
    const refusal = { code: 1, stderr: expect.stringContaining('A worker run changes no coordination state') };
    expect(await run.cli(...command.split(' ')), command).toMatchObject(refusal);
  }
  for (const command of OPEN) await run.ok(...command.split(' '));
});

test('in a subagent, PreToolUse refuses the same commands, however they are spelled', async () => {
  const { started } = await swarm();
  const api = await started('api', boundTo('cart'));
  const inSubagent = async (command) => (await api.bash(command, { agent_id: 'a1' })).rules;
  const spellings = [
    'cd /tmp && node /opt/dist/worker-mode.cjs task done cart',
    'bash -c "npx worker-mode msg close 1"',
    'worker-mode status; worker-mode task note cart -- --help',
  ];
  for (const command of [...CHANGING.map((args) => `worker-mode ${args}`), ...spellings]) {
    expect(await inSubagent(command), command).toEqual(['coordination.subagent']);
  }
  for (const args of [...OPEN, 'task claim --help', 'mode'])
    expect(await inSubagent(`worker-mode ${args}`), args).toEqual([]);
  expect(await inSubagent('echo "worker-mode task done cart"')).toEqual([]);
  expect((await api.bash('worker-mode task done cart')).code).toBe(0);
});
