import { expect, test } from 'vitest';

/** One command a line. § stands for $ before a brace, ´ for a backtick and ⏎ for a line break. */
export const lines = (strings) =>
  strings.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('§', '$').replaceAll('´', '`'));

/** A test for each model-labelled case: under a rule's id it must be refused by that rule, under `passes` by none. */
export function ruleTable(guard, rulesOf, table) {
  for (const [name, calls] of Object.entries(table)) {
    for (const call of calls) {
      test(`${name}: ${typeof call === 'object' ? JSON.stringify(call).slice(0, 300) : call}`, async () => {
        const rules = (await rulesOf(call)).filter((rule) => rule.startsWith(`${guard}.`) || rule.startsWith('shell.'));
        if (name === 'passes') expect(rules).toEqual([]);
        else expect(rules).toContain(`${guard}.${name}`);
      });
    }
  }
}

/** The commands that a refusal's route quotes, with its placeholders filled in. */
export function routeCommands({ route }, values = {}) {
  return [...route.matchAll(/`(\w[^`]* [^`]+)`/g)].map(([, command]) =>
    command.replace(/\b[A-Z]{4,}\b/g, (name) => values[name] ?? name),
  );
}
