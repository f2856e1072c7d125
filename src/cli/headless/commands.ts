import type { AddCommands } from '../cli.ts';

export const addHeadlessCommands: AddCommands = () => {};
