import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { quickDigest } from './digest.ts';

export interface CachedScript {
  /** What the script evaluates to. */
  value: unknown;
  /**
   * Call after the work, when the functions that it needed are compiled. `workloads` name the kind of work done: the
   * cache is written again, with the code added since, until it has seen each of them.
   */
  save(workloads: readonly string[]): void;
}

interface Cache {
  data: Buffer;
  stamp: string;
  seen: string[];
}

const MOST_WORKLOADS = 48;
const KEPT = 30 * 24 * 3_600_000;
const DRAFT_KEPT = 10_000;

/**
 * Runs `source` with V8's compiled code from an earlier process. `origin` is the file that changes whenever the source
 * does. `prefix` starts the cache file's path, which is in the user's folder: the install folder may be read-only.
 */
export function runCached(source: string, origin: string, prefix: string): CachedScript {
  const file = `${prefix}-${quickDigest(origin + process.version + process.arch)}.v8`;
  // V8 itself compares only the length of the source.
  const { size, mtimeMs, ctimeMs } = statSync(origin);
  const stamp = `${size}-${mtimeMs}-${ctimeMs}`;
  const stored = readCache(file);
  const cache = stored?.stamp === stamp ? stored : undefined;
  const script = new Script(source, { filename: origin, cachedData: cache?.data });
  return {
    value: script.runInThisContext(),
    save(workloads): void {
      const before = cache && !script.cachedDataRejected ? cache.seen : undefined;
      const seen = [...new Set([...(before ?? []), ...workloads.map(quickDigest)])];
      if (before && (seen.length === before.length || before.length >= MOST_WORKLOADS)) return;
      writeCache(file, { data: script.createCachedData(), stamp, seen });
    },
  };
}

// V8 can crash on damaged data, and a checksum module costs more to load than the cache saves. So the content is
// stored twice, and the halves are compared. It is the data, then a line with the stamp and the workloads.
function readCache(file: string): Cache | undefined {
  try {
    const bytes = readFileSync(file);
    const content = bytes.subarray(0, bytes.length >> 1);
    if (!content.equals(bytes.subarray(content.length))) return undefined;
    const line = content.lastIndexOf(10);
    const [stamp = '', ...seen] = content.toString('latin1', line + 1).split(' ');
    return { data: content.subarray(0, line), stamp, seen };
  } catch {
    return undefined;
  }
}

function writeCache(file: string, { data, stamp, seen }: Cache): void {
  const line = Buffer.from(`\n${[stamp, ...seen].join(' ')}`);
  const [folder, draft] = [dirname(file), `${file}.${process.pid}`];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each Node and each copy of the package leaves its own files, and a killed hook may leave a draft.
    for (const name of readdirSync(folder)) {
      const age = Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (/\.v8\b/.test(name) && age > (name.endsWith('.v8') ? KEPT : DRAFT_KEPT)) rmSync(join(folder, name));
    }
    writeFileSync(draft, Buffer.concat([data, line, data, line]), { mode: 0o600 });
    renameSync(draft, file);
  } catch {
    // Without a cache the hook is only slower.
  }
}
