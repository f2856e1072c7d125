import { closeSync, openSync, readSync } from 'node:fs';
import type { HookEvent } from '../../pipeline/event.ts';
import { statOf } from '../../system/files.ts';
import { isObject, type JsonObject, stringOf } from '../../text/json.ts';

/**
 * What a transcript says of a text that a hook emitted:
 * - `sent`: it is in the conversation, and the model answered after it.
 * - `dropped`: the model has answered since, and the text is not there.
 * - `unanswered`: the transcript grew, but holds no answer since.
 * - `unknown`: there is no transcript to ask.
 */
export type Evidence = 'sent' | 'dropped' | 'unanswered' | 'unknown';

export interface Showing {
  /** Words that open the text, with nothing in them that JSON would escape. */
  opening: string;
  at: number;
  /** The transcript's size then. */
  offset: number;
}

const LONGEST_READ = 8 * 1024 * 1024;

/** Only Claude Code's format is known. It is written in batches, so its end may lag behind the session. */
export function transcriptSize({ harness, transcriptPath }: HookEvent): number | undefined {
  const stats = harness === 'claude' && transcriptPath ? statOf(transcriptPath) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

/** Reads the transcript once, from the earliest of the showings on. */
export function weighShowings(event: HookEvent, showings: readonly Showing[]): Evidence[] {
  const start = showings.reduce((least, { offset }) => Math.min(least, offset), Number.POSITIVE_INFINITY);
  const size = transcriptSize(event) ?? 0;
  const entries = event.transcriptPath && size > start ? readEntries(event.transcriptPath, start, size) : [];
  const lastAnswer = entries.findLastIndex(({ answered }) => answered !== undefined);
  const answered = entries[lastAnswer]?.answered ?? 0;
  return showings.map(({ opening, at, offset }) => {
    const place = entries.findIndex(({ injected }) => injected?.includes(opening));
    if (place >= 0 && place < lastAnswer) return 'sent';
    if (entries.length === 0 || size <= offset || size - start > LONGEST_READ) return 'unknown';
    return place < 0 && answered > at ? 'dropped' : 'unanswered';
  });
}

interface Entry {
  /** The line of an entry that is sent to the model. */
  injected?: string;
  /** When the model answered. */
  answered?: number;
}

function readEntries(path: string, start: number, size: number): Entry[] {
  const bytes = Buffer.alloc(Math.min(size - start, LONGEST_READ));
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, 0, bytes.length, start);
  } finally {
    closeSync(file);
  }
  return bytes
    .toString()
    .split('\n')
    .flatMap((line): Entry[] => {
      const { type, attachment, message, timestamp, isSidechain } = parseLine(line);
      if (isSidechain) return [];
      // An API error is recorded as an answer of the model "<synthetic>".
      if (type === 'assistant' && isObject(message) && message.model !== '<synthetic>') {
        return [{ answered: Date.parse(stringOf(timestamp) ?? '') || 0 }];
      }
      // The reason of a held Stop is a user entry. Other attachments record a hook's output whether or not it was used.
      const injected = type === 'user' || (isObject(attachment) && attachment.type === 'hook_additional_context');
      return injected ? [{ injected: line }] : [];
    });
}

function parseLine(line: string): JsonObject {
  try {
    const entry: unknown = JSON.parse(line);
    return isObject(entry) ? entry : {};
  } catch {
    // The first and the last line may be cut.
    return {};
  }
}
