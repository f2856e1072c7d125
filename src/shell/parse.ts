import { runInNewContext } from 'node:vm';
import { codeOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { LimitError, Reading } from './reading.ts';
import type { Script, Surroundings } from './script.ts';
import { topFrame, walkText } from './walk.ts';

/** Below this size no text keeps the parser busy for long. */
const SMALL = 4096;

/** The commands that a script would run. It looks at the disk for globs and `cd`, and runs nothing. */
export function parseScript(text: string, surroundings: Surroundings): Script {
  const reading = new Reading(text);
  const read = (): void => walkText(text, topFrame(reading, surroundings));
  try {
    if (Buffer.byteLength(text) > LIMITS.shellBytes) throw new LimitError('is over the limit of 1 MB');
    if (text.length < SMALL) read();
    // The parser rescans the text for each level of nesting before we can count them: thousands take it minutes.
    else runInNewContext('read()', { read }, { timeout: 1500 + Math.round(text.length / 200) });
  } catch (error) {
    const tooDeep = codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof RangeError;
    if (!tooDeep && !(error instanceof LimitError)) throw error;
    const { message } = error instanceof LimitError ? error : LimitError.tooDeep();
    return { commands: reading.commands, problem: { kind: 'limit', message } };
  }
  return { commands: reading.commands, problem: reading.problem };
}
