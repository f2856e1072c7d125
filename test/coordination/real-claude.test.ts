import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HEADINGS } from '../../src/text/fence.ts';
import { shellQuote } from '../../src/text/quote.ts';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { CLI } from '../support/scratch.ts';
import { boundTo, swarm } from './team.ts';

const env = { WORKER_MODE_AGENT: 'api', ...boundTo('cart') };
const cli = `node ${shellQuote(CLI)}`;
const bash = (command, more?) => ({ tool: 'Bash', input: { command }, ...more });
const ANY_HEADING = new RegExp(Object.values(HEADINGS).join('|'));
const opensWith = (text) => (request) => JSON.stringify(request.messages[0]).includes(text);

async function hooked() {
  const team = await swarm();
  registerEntrypoints(team.place);
  return team;
}

test('a worker is sent none of the pane’s text, and the pane after it gets all of it', async () => {
  const { place, operator, states, task } = await hooked();
  await operator.ok('msg', 'send', 'api', 'mail for the pane', '--create');
  await operator.ok('broadcast', 'send', 'notice for every pane');

  const worker = await runClaude(place, [bash('echo hi'), { text: 'done' }], { env: { ...env, WORKER_RUN: '1' } });
  expect(worker.requests).toHaveLength(2);
  expect(worker.sent).not.toMatch(ANY_HEADING);
  expect(await states('api')).toEqual(['pending']);
  expect(await task('cart')).toMatchObject({ state: 'open' });

  const pane = await runClaude(place, [bash(`${cli} msg send operator hello`), { text: 'done' }], { env });
  expect(pane.requests).toHaveLength(2);
  for (const text of ['mail for the pane', 'notice for every pane', 'Build the cart API']) {
    expect(JSON.stringify(pane.requests[0])).toContain(text);
  }
  expect(await states('api')).toEqual(['confirmed']);
  expect(await operator.json('msg', 'inbox')).toMatchObject([{ from: 'api' }]);
});

test('a subagent is sent no mail and cannot act as the pane', async () => {
  const { place, states, task } = await hooked();
  const when = 'look around';
  const delegate = { description: 'look', prompt: when, subagent_type: 'general-purpose', run_in_background: false };
  const { requests } = await runClaude(
    place,
    [
      { tool: 'Agent', input: delegate },
      bash(`${cli} msg send api "$(echo mail for the pane | tr a-z A-Z)"`, { when }),
      bash(`${cli} task done cart`, { when }),
      { text: 'looked', when },
      { text: 'done', repeat: true },
    ],
    { env },
  );
  const subagent = JSON.stringify(requests.filter(opensWith(when)));
  expect(subagent).toContain('coordination.subagent');
  expect(subagent).not.toMatch(ANY_HEADING);
  expect(JSON.stringify(requests.at(-1))).toContain('MAIL FOR THE PANE');
  expect(await states('api')).toEqual(['confirmed']);
  expect(await task('cart')).toMatchObject({ state: 'claimed' });
});

test('an unflagged nested claude -p gets neither the mail nor the task', async () => {
  const { place, states } = await hooked();
  const when = 'nested job';
  const send = `${cli} msg send api "$(echo mail for the pane | tr a-z A-Z)"`;
  const { requests } = await runClaude(
    place,
    [
      bash(
        `${send} && echo ${when} | claude -p --allowedTools Bash && ${cli} msg inbox --json | grep -o '"state":"[a-z]*"'`,
      ),
      bash('echo hi', { when }),
      { text: 'nested done', when },
      { text: 'done' },
    ],
    { env },
  );
  const nested = requests.filter(opensWith(when));
  expect(nested).toHaveLength(2);
  expect(JSON.stringify(nested)).not.toMatch(ANY_HEADING);
  expect(JSON.stringify(requests.at(-1))).toContain('\\"state\\":\\"pending\\"');
  expect(JSON.stringify(requests.at(-1))).toContain('MAIL FOR THE PANE');
  expect(await states('api')).toEqual(['confirmed']);
});

test('a worker stops at once, and a pane is held until it runs the command that it was given', async () => {
  const { place, operator } = await hooked();
  await operator.ok('ledger', 'post', 'Prices are in cents.', '--to', 'api');

  const worker = await runClaude(place, [{ text: 'done' }], { env: { ...env, WORKER_RUN: '1' } });
  expect(worker.requests).toHaveLength(1);
  expect(await operator.json('ledger', 'list')).toMatchObject([{ state: 'unhandled' }]);

  const obey = (request) => bash(/before you stop, then run: (.+? ledger ack \d+)/.exec(JSON.stringify(request))[1]);
  const pane = await runClaude(place, [{ text: 'done' }, { text: 'really' }, obey, { text: 'done' }], { env });
  expect(pane.requests).toHaveLength(4);
  expect(await operator.json('ledger', 'list')).toMatchObject([{ state: 'handled' }]);
});

test('a lane whose claim has moved has its turn ended at the third refusal', async () => {
  const { place, task } = await hooked();
  const steps = [bash(`${cli} task assign cart web`), bash('touch one'), bash('touch two'), bash('touch three')];
  const { requests } = await runClaude(place, steps, { env });
  expect(requests).toHaveLength(4);
  expect(JSON.stringify(requests[2])).toContain('web holds it now');
  expect(readdirSync(place.project).filter((name) => !name.startsWith('.'))).toEqual([]);
  expect((await task('cart')).notes).toHaveLength(1);
});
