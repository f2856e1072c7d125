// A word inside a path or a name (error-page.ts, on_error, --fail-fast) reports nothing.
const TROUBLE =
  /(?<![\w/.-])(?:errors?|err!|fail(?:ed|ures?|ing|s)?|fatal|panic(?:ked)?|exception|traceback|aborted|unhandled|caused by|out of memory|denied|refused|timed out|not found|no such file|segmentation fault|undefined reference|cannot|could not|couldn't|unable to)(?![\w/-]|\.\w)/i;
const MARKS =
  /[a-z](?:Error|Exception)\b(?![./(])|\bE(?:ACCES|ADDRINUSE|CONN[A-Z]{1,9}|NOENT|NOSPC|PERM|RESOLVE)\b|^\s{0,16}(?:not ok\b|[✗✘✖×●] )|\b(?:ERR(?:OR)?(?:\b|_)|CRITICAL\b|Killed\b)|^E(?: {3}|\d{4} )|: \*\*\* /;
const PASSED = /^\s{0,16}(?:[✓✔√]|ok\b|PASS\b)|\bPASSED\b|\.\.\. ok$/;
const NONE =
  /\b(?:0|no|without) (?:errors?|failures?|failed|failing)\b|\b(?:errors?|failures?|failed|fail)"?[:= ] ?0\b/gi;

/** Where a line of output reports an error, or -1. */
export function errorPosition(line: string): number {
  if (!(TROUBLE.test(line) || MARKS.test(line)) || PASSED.test(line.slice(0, 2000))) return -1;
  const rest = line.replace(NONE, (match) => ' '.repeat(match.length));
  const position = rest.search(TROUBLE);
  return position >= 0 ? position : rest.search(MARKS);
}
