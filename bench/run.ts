import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { print } from '../src/cli/terminal.ts';
import { benchHooks } from './hooks.ts';
import { scratchRoot } from './place.ts';
import { benchRunner } from './runner.ts';
import { reportTargets } from './targets.ts';

const { values } = parseArgs({ options: { rounds: { type: 'string', default: '60' } } });
const rounds = Number(values.rounds);
const root = scratchRoot();
print(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}, ${rounds} rounds\n`,
);
try {
  reportTargets([...benchHooks(root, rounds), ...(await benchRunner(root, Math.ceil(rounds / 3)))]);
} finally {
  rmSync(root, { recursive: true, force: true });
}
