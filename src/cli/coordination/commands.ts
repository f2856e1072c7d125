import type { AddCommands } from '../cli.ts';
import { addBroadcastCommands } from './broadcast.ts';
import { addMessageCommands } from './msg.ts';

export const addCoordinationCommands: AddCommands = (program, cli) => {
  addMessageCommands(program, cli);
  addBroadcastCommands(program, cli);
};
