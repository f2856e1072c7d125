import { closeSync, openSync, readSync } from 'node:fs';
import { statOf } from '../system/files.ts';
import { isObject, type JsonObject } from '../text/json.ts';

const LONGEST_LINE = 64 * 1024 * 1024;
const NEWLINE = 10;

/** Undefined for a line that holds no JSON object: a warning among the events, or a line cut short. */
export function parseObject(line: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Cuts bytes into lines in bounded memory. A line past the limit arrives as undefined. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #size = 0;

  constructor(private readonly onLine: (line: string | undefined) => void) {}

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#hold(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    this.#hold(chunk.subarray(start));
  }

  /** Hands over the line so far. */
  flush(): void {
    if (this.#size === 0) return;
    const line = this.#size > LONGEST_LINE ? undefined : Buffer.concat(this.#parts).toString();
    this.#parts = [];
    this.#size = 0;
    this.onLine(line);
  }

  #hold(part: Buffer): void {
    this.#size += part.length;
    if (this.#size > LONGEST_LINE) this.#parts = [];
    else this.#parts.push(part);
  }
}

/** Follows a file that another process appends to. Each call of the result reads the whole lines that are new. */
export function followObjects(path: string, onObject: (object: JsonObject) => void): () => void {
  let position = 0;
  const lines = new LineSplitter((line) => {
    const object = parseObject(line ?? '');
    if (object) onObject(object);
  });
  return () => {
    const size = statOf(path)?.size ?? 0;
    if (size <= position) return;
    const file = openSync(path, 'r');
    try {
      for (let count = 1; count > 0 && position < size; position += count) {
        const chunk = Buffer.allocUnsafe(Math.min(size - position, 1024 * 1024));
        count = readSync(file, chunk, 0, chunk.length, position);
        lines.write(chunk.subarray(0, count));
      }
    } finally {
      closeSync(file);
    }
  };
}
