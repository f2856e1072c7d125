import type { Script, Surroundings } from './script.ts';

export function parseScript(_text: string, _surroundings: Surroundings): Script {
  return { commands: [] };
}
