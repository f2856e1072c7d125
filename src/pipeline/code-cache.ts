import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { quickDigest } from '../system/digest.ts';

/**
 * Loads a CommonJS bundle with V8's compiled code from an earlier run. The cache sits in the user's folder, since the
 * install folder may be read-only. Call `saveCache` after the work, when the functions that it needed are compiled.
 */
export function loadWithCodeCache(
  bundle: string,
  folder: string,
  use: string,
): { exports: unknown; saveCache(): void } {
  const { size, mtimeMs, ctimeMs } = statSync(bundle);
  // V8 itself only compares the length of the source.
  const file = join(folder, `${use}-${quickDigest([bundle, size, mtimeMs, ctimeMs, process.version].join())}.v8`);
  const cachedData = readCache(file);
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, createRequire(bundle), bundle, dirname(bundle));
  return {
    exports: module.exports,
    saveCache(): void {
      if (!cachedData || script.cachedDataRejected) writeCache(file, script.createCachedData());
    },
  };
}

// V8 can crash on damaged data, and a checksum module costs more to load than the cache saves. So the data is
// stored twice, and the halves are compared.
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const data = bytes.subarray(0, bytes.length >> 1);
    return data.length > 0 && data.equals(bytes.subarray(data.length)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, data: Buffer): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([data, data]), { mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // Without a cache the hook is only slower.
  }
}
