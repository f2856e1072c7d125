import type { Command } from './script.ts';

/** The arguments of a call of our own CLI, however it is spelled, or undefined for any other command. */
export function ownArguments({ program, args }: Command): string[] | undefined {
  if (program === 'worker-mode' || program === 'worker-mode.cjs') return args.map((word) => word.text);
  if (!/^(?:node|nodejs|bun|npm|pnpm|yarn)$/.test(program)) return undefined;
  const texts = args.map((word) => word.text);
  const script = texts.findIndex((text) => !text.startsWith('-') && text !== 'run');
  const ours = /(?:^|\/)worker-mode(?:\.cjs)?$/.test(texts[script] ?? '');
  return ours ? texts.slice(script + 1) : undefined;
}
