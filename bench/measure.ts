import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from './place.ts';

/** A shell command to time as a whole process, started as a harness starts a hook. */
export interface Subject {
  name: string;
  place: Place;
  command: string;
  env?: Record<string, string>;
  input?(round: number): string;
}

export interface Timing {
  median: number;
  p95: number;
}

/** Enough for the code caches to have seen every command of the benchmark. */
const WARM_UP = 5;

/** Each round runs every subject once, starting with another, so that drift in the machine's speed hits all alike. */
export function timeInterleaved(subjects: readonly Subject[], rounds: number): Map<Subject, Timing> {
  const samples = new Map(subjects.map((subject) => [subject, [] as number[]]));
  for (let round = 0; round < WARM_UP + rounds; round++) {
    const first = round % subjects.length;
    for (const subject of [...subjects.slice(first), ...subjects.slice(0, first)]) {
      const elapsed = runOnce(subject, round);
      if (round >= WARM_UP) samples.get(subject)?.push(elapsed);
    }
  }
  return new Map([...samples].map(([subject, times]) => [subject, summarise(times)]));
}

export function summarise(times: readonly number[]): Timing {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
  return { median: at(0.5), p95: at(0.95) };
}

/** The process's peak resident memory in MB, as it reports it at its exit. */
export function peakMemory(subject: Subject): number {
  const file = join(subject.place.home, 'peak');
  const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'report-memory.cjs'))}`;
  runOnce({ ...subject, env: { ...subject.env, NODE_OPTIONS, PEAK_FILE: file } }, -1);
  return existsSync(file) ? Number(readFileSync(file, 'utf8')) / 1024 : Number.NaN;
}

export function runOnce({ name, place, command, env, input }: Subject, round: number): number {
  const options = { cwd: place.project, env: { ...place.env, ...env }, input: Buffer.from(input?.(round) ?? '') };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], options);
  const elapsed = performance.now() - start;
  // A hook that blocks, or runs without its store, is not doing the work that is to be timed.
  if (status !== 0 || stdout.includes('systemMessage')) throw new Error(`${name} exited ${status}: ${stdout}${stderr}`);
  return elapsed;
}
