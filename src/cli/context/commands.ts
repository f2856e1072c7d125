import type { AddCommands } from '../cli.ts';
import { addBrainCommands } from './brain.ts';
import { addEnforcementCommands } from './enforcement.ts';
import { addMemoryCommands } from './memory.ts';

export const addContextCommands: AddCommands = (program, cli) => {
  for (const addCommands of [addEnforcementCommands, addMemoryCommands, addBrainCommands]) addCommands(program, cli);
};
