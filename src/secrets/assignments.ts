import { secretKindOf } from './names.ts';
import type { Secret } from './secret.ts';
import { isGenerated } from './values.ts';

const HINTS = ['secret', 'token', 'pass', 'pwd', 'key', 'auth', 'cred', '_pat', '_pw', 'bearer', 'cookie'];

const QUOTE = String.raw`\\{0,3}["'\x60]`;
const SPACE = '[ \\t]{0,40}';
const BREAK = String.raw`\s{0,80}`;

/** What can stand between a name and its value. */
const LINKS = [
  // name: Type = "value", and Go's name string = "value"
  String.raw`(?:: ?| )[\w&'.<>\[\]| ]{1,30}= ?(?=[bru@]?${QUOTE})`,
  // name: NAME, then value: "value", in YAML, JSON and XML
  `,?${BREAK}(?:${QUOTE})?(?:value|default)(?:${QUOTE})?${SPACE}[:=]${SPACE}`,
  // A fallback: ?? "value", || "value", or "value", ${NAME:-value}
  String.raw`\)?${BREAK}(?:\?\?|\|\||\?:|or )${BREAK}(?=${QUOTE})|:-`,
  `${SPACE}(?:=>|[:?]=|={1,3}|:|<-)(?:${BREAK}(?=[bru@]?${QUOTE})|${SPACE})`,
  // getenv("NAME", "value"), setPassword("value"), <password>value</password>
  String.raw`(?<=["']),${BREAK}(?=${QUOTE})|\((?=${QUOTE})|>`,
  // --password value, ENV NAME value, gh secret set NAME --body value, the password is value
  String.raw`[ \t]{1,40}(?:(?:is:?|--body|--value|-b) )?`,
];

const SCHEME = '(?:(?:bearer|basic|token|bot|apikey) )?';
const QUOTED = String.raw`[bru@]?${QUOTE}${SCHEME}([!#-&(-[\]-_a-~]{10,2000})(?=${QUOTE})`;
const BARE = String.raw`(?:${QUOTE})?${SCHEME}([\w+/!#$%*@^~.-]{10}[\w+/!#$%*@^~.?=-]{0,2000})`;

let assignment: RegExp | undefined;

/** Generated values that are given to a secret-like name, in any language or config format. */
export function findAssignments(text: string, mentions: (keyword: string) => boolean): Secret[] {
  if (!HINTS.some(mentions)) return [];
  assignment ??= new RegExp(
    String.raw`((?:${HINTS.join('|')})[\w-]{0,40})(?![\w-])(?:${QUOTE})?\]?(?:${LINKS.join('|')})(?:${QUOTED}|${BARE})`,
    'gi',
  );
  const found: Secret[] = [];
  assignment.lastIndex = 0;
  for (let match = assignment.exec(text); match; match = assignment.exec(text)) {
    const [whole, ending = '', quoted, bare = ''] = match;
    const value = quoted ?? bare.replace(/[.?]$/, '');
    const start = match.index + whole.length - (quoted ?? bare).length;
    const end = start + value.length;
    const kind = secretKindOf(text.slice(nameStart(text, match.index), match.index + ending.length));
    if (kind && (quoted || !isCode(value, text.charAt(end))) && isGenerated(value, kind)) {
      found.push({ kind: 'assigned-secret', label: 'generated value under a secret name', value, start, end });
    } else {
      // The value may hold an assignment of its own: --secret NAME=value.
      assignment.lastIndex = start;
    }
  }
  return found;
}

function nameStart(text: string, inside: number): number {
  let start = inside;
  while (inside - start < 60 && /[\w-]/.test(text.charAt(start - 1))) start--;
  return text[start - 1] === '\\' ? start + 1 : start;
}

/** A call, an index, or a chain of short names as minified code has them. */
function isCode(bare: string, next: string): boolean {
  return next === '(' || next === '[' || /^[!*]{0,2}[A-Za-z_$][\w$]{0,15}[!?]?\.[A-Za-z_$#]|^!|[!=]=./.test(bare);
}
