import { readFileSync } from 'node:fs';

/** Tool calls to block or allow in the shop project. They are model-labelled; `source` is a report that one is modelled on. */
export const CASES = readFileSync(new URL('cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
