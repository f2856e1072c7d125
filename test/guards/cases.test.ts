import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GUARDS } from '../../src/guards/list.ts';
import { REPO } from '../support/scratch.ts';
import { useShop } from '../support/shop.ts';
import { CASES } from './cases.ts';

const shop = useShop();

test.each(CASES)('$id: $why', async ({ id, guard, tool, input, branch, expect: verdict }) => {
  const rules = await shop.rules({ tool, input }, { branch, seed: id });
  if (verdict === 'allow') expect(rules).toEqual([]);
  else expect(rules.map((rule) => rule.split('.')[0])).toContain(guard);
});

const textOf = (folder, ending) =>
  readdirSync(join(REPO, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(join(REPO, folder, name), 'utf8'))
    .join('\n');

test.each(GUARDS.flatMap(({ rules }) => Object.keys(rules)))('%s has a row in the docs, and a test', (rule) => {
  const row = textOf('docs', '.md')
    .split('\n')
    .find((line) => line.startsWith(`| \`${rule}\` |`));
  expect(row?.split(/(?<!\\)\|/).filter((cell) => cell.trim())).toHaveLength(4);
  expect(
    textOf('test/guards', '.test.ts') + textOf('test/cli', '.test.ts') + textOf('test/context', '.test.ts'),
  ).toContain(rule);
});
