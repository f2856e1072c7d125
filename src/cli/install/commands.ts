import type { AddCommands } from '../cli.ts';

export const addInstallCommands: AddCommands = () => {};
