import { appendFileSync } from 'node:fs';
import type { Driver, StreamReader } from '../harness/driver.ts';
import { parseObject } from '../harness/json-lines.ts';
import { clip } from '../text/printable.ts';
import { toolDrift } from './fingerprint.ts';
import { Receipts } from './receipts.ts';
import type { Redactor } from './redaction.ts';
import type { Reason, Step } from './result.ts';
import { type RunRecord, runFile } from './run-folder.ts';
import { type Evidence, endedBy, HOOKS_NOT_LOADED } from './verdict.ts';

const TOO_LONG = JSON.stringify({ type: 'worker-mode', message: 'A line of more than 64 MB was left out.' });

/** Takes in what a harness and our hooks write during a run, and keeps the run's files. */
export class Watch {
  readonly receipts: Receipts;
  #cutShort = false;
  #lostLine = false;
  #complaint = '';

  constructor(
    private readonly record: RunRecord,
    private readonly reader: StreamReader,
    private readonly redact: Redactor,
    private readonly say: (step: Step) => void,
  ) {
    this.receipts = new Receipts(runFile(record, 'receipts'));
  }

  /** Secrets go first, so that nothing made from the stream can hold one. */
  onStdout(line: string | undefined): void {
    let changed = false;
    const event = parseObject(line ?? '', (_key, value) => {
      const clean = typeof value === 'string' ? this.redact(value) : value;
      changed ||= clean !== value;
      return clean;
    });
    const kept = event ? (changed ? JSON.stringify(event) : line) : line ? this.redact(line) : TOO_LONG;
    appendFileSync(runFile(this.record, 'transcript'), `${kept}\n`);
    this.#lostLine ||= line === undefined;
    if (event || line?.startsWith('{')) this.#cutShort = !event;
    if (!event) return;

    const steps = this.reader.read(event);
    // Claude Code announces a call before it is judged. Codex never mentions one that was refused.
    if (!this.reader.follow) steps.splice(0).forEach(this.say);
    this.catchUp();
    steps.forEach(this.say);
  }

  onStderr(line: string | undefined): void {
    const clean = this.redact(line ?? TOO_LONG);
    appendFileSync(runFile(this.record, 'stderr'), `${clean}\n`);
    this.#complaint = `${this.#complaint}${clip(clean, 600)}\n`.slice(-800);
  }

  /** Reads what is new outside the stream. */
  catchUp(): void {
    const { session } = this.reader.report;
    if (!session) return;
    for (const { rule, message } of this.receipts.update(session))
      this.say({ kind: 'block', text: `[${rule}] ${message}` });
    if (this.receipts.sessionFile) this.reader.follow?.(this.receipts.sessionFile);
  }

  /** Why the run must end now, before its next tool call or request. */
  objection({ hooksEndTurns }: Driver): Reason | undefined {
    const { underway, fatal, tools } = this.reader.report;
    const { started, ending } = this.receipts;
    const baseTools = this.record.base?.tools;
    if (underway && !started) return HOOKS_NOT_LOADED;
    if (ending && !hooksEndTurns) return endedBy(ending);
    return fatal ?? (baseTools && tools && toolDrift(baseTools, tools));
  }

  get evidence(): Pick<Evidence, 'report' | 'hooks' | 'truncated' | 'complaint'> {
    const { report } = this.reader;
    const truncated = this.#cutShort || (this.#lostLine && !report.finished);
    return { report, hooks: this.receipts, truncated, complaint: this.#complaint };
  }
}
