import { expect, test } from 'vitest';
import { readSteps } from '../../src/coordination/ledger/plan.ts';
import { generate } from '../support/tokens.ts';
import { swarm } from './team.ts';

test.each([
  ['numbers', '# Plan\n\n1. One\n2) Two\n'],
  ['bullets', 'Do this:\n- One\n  - a detail\n* Two\n'],
  ['checkboxes', '- [ ] One\n- [x] **Two**\n'],
  ['tabs', '1.\tOne\n\t- a detail\n2.\tTwo\n'],
  ['an indented list', '    - One\n    - Two\n'],
  ['headings', '# Plan\n## One\ntext\n## Two ##\n'],
  ['top headings', '# One\n# Two\n'],
  ['underlined headings', 'Plan\n====\n\nOne\n---\ntext\n\nTwo\n---\n'],
  ['step headings with details', '# Plan\n## Step 1: One\n- a detail\n### Files\n- a.ts\n## 2. Two\n1. a detail\n'],
  ['bold lines', '# Plan\nDecisions:\n- Postgres\n\n**Step 1: One**\ntext\n**Step 2:** Two\n'],
  ['a list before a rollback', '# Plan\n## Changes\n1. One\n2. Two\n## Rollback\n- Revert\n'],
  ['phases', '# Plan\n## Phase 1\n1. One\n## Phase 2\n1. Two\n'],
  ['numbered phases', '## 1. Build\n### 1.1 One\n### 1.2 Two\n'],
  ['checkboxes under a step', '## Step 1: Build\n- [ ] One\n- [ ] Two\n'],
  ['background', '# Plan\n## Context\n- why\n### History\n## Steps\n1. One\n2. Two\n## Risks and notes\n- some\n'],
  [
    'code, comments and rules',
    '---\ntags:\n- x\n---\n1. One\n```sh\n# no\n- no\n```\n<!--\n- no\n-->\n* * *\n2. Two\n',
  ],
])('steps written as %s', (_, markdown) => {
  expect(readSteps(markdown).map(({ title }) => title)).toEqual(['One', 'Two']);
});

test('what stands under a step is its description', () => {
  expect(readSteps('1. One\n   more\n   - a detail\n\nAfterwards.\n')).toEqual([
    { title: 'One', description: 'more\n- a detail', done: false },
  ]);
});

test('a plan becomes tasks once, however it is saved or reordered', async () => {
  const { place, operator, task } = await swarm();
  const ingest = async (text) => {
    place.write({ 'my plan.md': text });
    return (await operator.json('ledger', 'ingest', 'my plan.md')).map(
      ({ id, added, state }) => `${id} ${state} ${added}`,
    );
  };
  const plan = '# Plan\n1. Créer le panier\n2. Test\n3. Cart\n4. Test\n';
  expect(await ingest(plan)).toEqual([
    'creer-le-panier open true',
    'test open true',
    'cart-2 open true',
    'test-2 open true',
  ]);
  expect((await ingest(`\ufeff${plan.replaceAll('\n', '\r\n').normalize('NFD')}`)).join()).not.toContain('true');
  await operator.ok('task', 'assign', 'test', 'api');
  expect(await ingest('- [ ] 発送\n- [x] Test\n- [x] Cart\n')).toEqual([
    'step open true',
    'test claimed false',
    'cart-2 done false',
  ]);
  expect(await task('creer-le-panier')).toMatchObject({ title: 'Créer le panier' });
});

test('a secret in a plan reaches neither a task nor its id', async () => {
  const { place, operator } = await swarm();
  const token = generate('ghp_{{alnum:36}}');
  place.write({ 'plan.md': `1. ${token} is the token\n` });
  expect((await operator.cli('ledger', 'ingest', 'plan.md')).stderr).toContain('held a secret');
  expect((await operator.ok('task', 'list', '--json')).toLowerCase()).not.toContain(token.slice(4, 20).toLowerCase());
});

test.each(
  [
    ['', 'has no steps'],
    ['# Plan\n<!-- later -->\n', 'has no steps'],
    [Buffer.from('\ufeff1. One', 'utf16le'), 'not UTF-8'],
    ['- step\n'.repeat(501), 'limit of 500'],
    [`- One\n- Two\n  ${'x'.repeat(8001)}`, 'limit of 8,000'],
    ['x'.repeat(1024 * 1024 + 1), 'limit of 1 MB'],
  ].map(([content, cause]) => [cause, content]),
)('a plan is refused whole: %s', async (cause, content) => {
  const { place, operator } = await swarm();
  place.write({ 'plan.md': content });
  expect(await operator.cli('ledger', 'ingest', 'plan.md')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
  expect(await operator.json('task', 'list')).toHaveLength(2);
});
