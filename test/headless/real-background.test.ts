import { expect, test } from 'vitest';
import { HARNESS_BIN } from '../support/scratch.ts';
import { eventually, processesOf, putOnPath, SCHEMA, workplace } from './worker.ts';

const monitor = (command) => ({ tool: 'Monitor', input: { command, description: 'Watch', timeout_ms: 600_000 } });

/** Plays a parent that starts a background subagent and then answers, and that subagent's one command. */
function delegate(place, command) {
  place.write({ '.claude/agents/aide.md': '---\nname: aide\ndescription: Helps.\nbackground: true\n---\nHelp.' });
  const scripts = {
    parent: [{ tool: 'Agent', input: { description: 'Help', prompt: 'Errand', subagent_type: 'aide' } }],
    aide: [place.shell(command)],
  };
  const step = ({ messages }) =>
    scripts[JSON.stringify(messages[0]).includes('Errand') ? 'aide' : 'parent'].shift() ?? { text: 'done' };
  place.play(Object.assign(step, { repeat: true }));
}

test('a worker that has answered is not waited for, however it tried to leave a job', async () => {
  const place = await workplace('claude');
  place.write({ '.claude/settings.json': JSON.stringify({ env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '0' } }) });
  place.play(
    { tool: 'Bash', input: { command: 'sleep 600', run_in_background: true } },
    monitor('sleep 600'),
    place.shell('sleep 600 > server.log 2>&1 &'),
    { text: 'The report.' },
  );
  expect((await place.work(['default', '--timeout', '60'])).json).toMatchObject({
    status: 'ok',
    output: 'The report.',
  });
  expect(place.has('server.log')).toBe(true);
  await eventually(() => processesOf(place)).toEqual([]);
});

test('a subagent finishes before its parent answers', async () => {
  const place = await workplace('claude');
  delegate(place, 'sleep 1; touch helped');
  expect((await place.work()).json).toMatchObject({ status: 'ok', turns: 2 });
  expect(place.has('helped')).toBe(true);
});

test('a subagent that Claude Code gives up on is no ok', async () => {
  const place = await workplace('claude');
  putOnPath(
    place,
    'claude',
    `for word; do shift; set -- "$@" "$(printf %s "$word" | sed s/DISABLE_BACKGROUND_TASKS/UNKNOWN/)"; done
unset CLAUDE_CODE_DISABLE_BACKGROUND_TASKS
CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=500 exec '${HARNESS_BIN}/claude' "$@"`,
  );
  delegate(place, 'tail -f /dev/null');
  expect((await place.work()).json).toMatchObject({
    status: 'failed',
    exit_code: 0,
    reason: { code: 'missing_result' },
  });
});

test("an answer outlasts the turn that a monitor's notice starts", async () => {
  const place = await workplace('claude');
  place.configure('profiles:\n  watcher: { tools: [Monitor] }\n');
  place.write({ 'schema.json': JSON.stringify(SCHEMA) });
  const untilResult = monitor(
    `until grep -q '"type":"result"' "\${WORKER_MODE_RECEIPTS%/*}/transcript.jsonl"; do sleep 0.1; done`,
  );
  place.play(untilResult, { text: 'The report.' }, { text: 'It has ended.' });
  expect((await place.work(['watcher'])).json).toMatchObject({ status: 'ok', output: 'The report.\n\nIt has ended.' });
  place.play(untilResult, place.answer({ n: 1 }));
  const { json } = await place.work(['watcher', '--schema', 'schema.json']);
  expect(json).toMatchObject({ status: 'ok', output: { n: 1 } });
  expect(json.turns).toBeGreaterThan(2);
});
