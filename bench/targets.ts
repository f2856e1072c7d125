import { printTable } from '../src/cli/terminal.ts';

export interface Target {
  name: string;
  measured: number;
  most: number;
  unit: string;
}

/** Prints the targets, and makes the process fail when one is missed. */
export function reportTargets(targets: readonly Target[]): void {
  printTable(targets, {
    TARGET: ({ name }) => name,
    MEASURED: ({ measured, unit }) => `${measured.toFixed(unit === '×' ? 2 : 0)} ${unit}`,
    'AT MOST': ({ most, unit }) => `${most} ${unit}`,
    '': ({ measured, most }) => (measured <= most ? 'met' : 'MISSED'),
  });
  if (!targets.every(({ measured, most }) => measured <= most)) process.exitCode = 1;
}
