import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const KEPT = 30 * 24 * 3_600_000;
const DRAFT_KEPT = 10_000;

/** Changes whenever the file does. */
export function stampOf(file: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return `${size}-${mtimeMs}-${ctimeMs}`;
}

// V8 can crash on damaged data, and a checksum module costs more to load than a cache saves. So the content is
// stored twice, and the halves are compared.
export function readCacheFile(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const content = bytes.subarray(0, bytes.length >> 1);
    return content.equals(bytes.subarray(content.length)) ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeCacheFile(file: string, ...content: Buffer[]): void {
  const [folder, draft] = [dirname(file), `${file}.${process.pid}`];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each Node, project and copy of the package leaves its own files, and a killed hook may leave a draft.
    for (const name of readdirSync(folder)) {
      const age = Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      const ours = /-[\da-f]{16}\.(?:v8|config)(\.\d+)?$/.exec(name);
      if (ours && age > (ours[1] ? DRAFT_KEPT : KEPT)) rmSync(join(folder, name), { force: true });
    }
    writeFileSync(draft, Buffer.concat([...content, ...content]), { mode: 0o600 });
    renameSync(draft, file);
  } catch {
    // Without a cache the hook is only slower.
  }
}
