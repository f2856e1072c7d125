import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { HEADINGS } from '../../src/text/fence.ts';
import { registerEntrypoints, scriptedClaude } from '../support/real-cli.ts';
import { CLI, REPO, scratch } from '../support/scratch.ts';
import { openPane } from './real-pane.ts';

/** The page's console blocks: each command or prompt, with the lines under it and the calls that its agent makes. */
function readActs(page) {
  const blocks = [...readFileSync(join(REPO, 'docs', page), 'utf8').matchAll(/^```console\n([\s\S]*?)^```/gm)];
  const acts = [];
  for (const line of blocks.flatMap(([, block]) => block.split('\n')).filter(Boolean)) {
    const [, who, mark, text] = /^(\w+)([$>]) (.*)/.exec(line) ?? [];
    if (!who) acts.at(-1).expected.push(line);
    else if (who === 'agent') acts.at(-1).calls.push(text);
    else acts.push({ who, mark, text, calls: [], expected: [] });
  }
  return acts;
}

/** Without what depends on the clock: durations, and the padding of the columns that hold them. */
const timeless = (text) => text.replace(/\b(?:\d+[smh] ?)*\d+[smh]\b/g, 'TIME').replace(/ +/g, ' ');

const textOf = (value) =>
  typeof value === 'string'
    ? value
    : Object.values(value ?? {})
        .map(textOf)
        .join('\n');

test.each([
  ['coordination.md', registerEntrypoints],
  ['swarms.md', () => {}],
])(
  'the commands in %s give what it says, under the real Claude Code',
  async (page, prepare) => {
    const place = scratch();
    prepare(place);
    const calls = [];
    const next = () => (calls.length > 0 ? { tool: 'Bash', input: { command: calls.shift() } } : { text: 'done' });
    const { model, env } = await scriptedClaude(place, [Object.assign(next, { repeat: true })]);
    const bin = join(place.root, 'bin');
    mkdirSync(bin);
    symlinkSync(CLI, join(bin, 'worker-mode'));
    env.PATH = bin + delimiter + env.PATH;

    const panes = {};
    const acts = readActs(page);
    expect(acts.filter(({ mark }) => mark === '>').length).toBeGreaterThan(1);
    for (const { who, mark, text, expected, ...act } of acts) {
      calls.push(...act.calls);
      const before = model.requests.length;
      let output = '';
      if (mark === '>') await panes[who].prompt(text);
      else if (who !== 'operator') panes[who] = openPane(place, env, text);
      else {
        const result = await place.run('sh', ['-c', text], { env });
        expect(result, text).toMatchObject({ code: 0 });
        output = result.stdout;
      }

      const requests = model.requests.slice(before);
      const sent = textOf(requests.at(-1)?.messages);
      // One request for each call and one for the answer: no Stop was held, and no message repeated.
      if (requests.length > 0) expect(requests, text).toHaveLength(act.calls.length + 1);
      if (text.includes('WORKER_RUN=1')) expect(sent).not.toMatch(new RegExp(Object.values(HEADINGS).join('|')));
      for (const line of expected) expect(timeless(output + sent), text).toContain(timeless(line));
    }
  },
  300_000,
);
