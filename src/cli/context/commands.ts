import type { AddCommands } from '../cli.ts';

export const addContextCommands: AddCommands = () => {};
