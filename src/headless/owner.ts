import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { readText } from '../system/files.ts';
import { isAlive, processInfo } from '../system/processes.ts';

/** One process, told from any other that has or had its pid. */
export interface Owner {
  pid: number;
  started: string;
  /** Where the pid means this process: a sandbox or container that shares our files has pids of its own. */
  realm: string;
}

export function ownerOf(pid: number): Owner {
  return { pid, started: processInfo(pid)?.started ?? '', realm: currentRealm() };
}

/** Undefined for a process that cannot be seen from here. */
export function isRunning({ pid, started, realm }: Owner): boolean | undefined {
  return realm === currentRealm() ? isAlive(pid, started) : undefined;
}

function currentRealm(): string {
  if (process.platform !== 'linux') return hostname();
  return `${readText('/proc/sys/kernel/random/boot_id')?.trim()} ${readlinkSync('/proc/self/ns/pid')}`;
}
