import type { AddCommands } from '../cli.ts';

export const addCoordinationCommands: AddCommands = () => {};
