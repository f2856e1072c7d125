import { oneLine, printable } from './printable.ts';

/** The headings that open our coordination blocks. Users grep for them, so no other text may carry one. */
export const HEADINGS = {
  inbox: 'INBOX',
  broadcast: 'BROADCAST',
  refocus: 'SWARM REFOCUS',
  ledger: 'SWARM LEDGER',
  wait: 'SWARM WAIT',
  decision: 'LEDGER DECISION',
} as const;

const ANY_HEADING = new RegExp(`\\b(?:${Object.values(HEADINGS).join('|')})\\b`, 'g');

/** Somebody else's text, marked with its sender. It cannot close the fence or pose as one of our headings. */
export function fence(sender: string, text: string): string {
  return `<quoted from="${defuse(oneLine(sender, 120)).replace(/["<>]/g, "'")}">\n${defuse(text)}\n</quoted>`;
}

/** Keeps the length, so that a text within a limit stays within it. */
export function defuse(text: string): string {
  return printable(text)
    .replace(ANY_HEADING, (heading) => heading.toLowerCase())
    .replace(/<(?=\s{0,8}\/?\s{0,8}(?:quoted|system-reminder)\b)/gi, '‹');
}
