import { Script } from 'node:vm';
import { readCacheFile, stampOf, writeCacheFile } from './cache-files.ts';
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

/**
 * Runs `source` with V8's compiled code from an earlier process. `origin` is the file that changes whenever the source
 * does. `prefix` starts the cache file's path, which is in the user's folder: the install folder may be read-only.
 */
export function runCached(source: string, origin: string, prefix: string): CachedScript {
  const file = `${prefix}-${quickDigest(origin + process.version + process.arch)}.v8`;
  // V8 itself compares only the length of the source.
  const stamp = stampOf(origin);
  const stored = readCache(file);
  const cache = stored?.stamp === stamp ? stored : undefined;
  const script = new Script(source, { filename: origin, cachedData: cache?.data });
  return {
    value: script.runInThisContext(),
    save(workloads): void {
      const before = cache && !script.cachedDataRejected ? cache.seen : undefined;
      const seen = [...new Set([...(before ?? []), ...workloads.map(quickDigest)])];
      if (before && (seen.length === before.length || before.length >= MOST_WORKLOADS)) return;
      writeCacheFile(file, script.createCachedData(), Buffer.from(`\n${[stamp, ...seen].join(' ')}`));
    },
  };
}

/** The content is V8's data, then a line with the stamp and the workloads. */
function readCache(file: string): Cache | undefined {
  const content = readCacheFile(file);
  if (!content) return undefined;
  const line = content.lastIndexOf(10);
  const [stamp = '', ...seen] = content.toString('latin1', line + 1).split(' ');
  return { data: content.subarray(0, line), stamp, seen };
}
