import { utimesSync } from 'node:fs';
import { messageOf } from '../errors.ts';
import { type RunLaunch, RunRefused } from '../harness/driver.ts';
import { DRIVERS } from '../harness/drivers.ts';
import { despiteStore } from '../store/store.ts';
import { statOf } from '../system/files.ts';
import { formatDuration } from '../text/duration.ts';
import { markUsed } from './bases.ts';
import { CHAIN_VARIABLE, chainWith, inheritedEnvironment } from './environment.ts';
import { runHarness } from './harness-process.ts';
import type { RunControls } from './options.ts';
import { endTree } from './process-tree.ts';
import { waitForSlot } from './queue.ts';
import { Redactor } from './redaction.ts';
import type { Reason, RunResult, Step } from './result.ts';
import { pruneRuns } from './retention.ts';
import { type RunRecord, runFile, saveResult } from './run-folder.ts';
import type { RunPlan, Workplace } from './run-plan.ts';
import { closeRun, forgetSession, STOPPED } from './settle.ts';
import { addToTimeline, describeEnding } from './timeline.ts';
import { resultOf } from './verdict.ts';
import { Watch } from './watch.ts';
import { postWatchdog } from './watchdog.ts';

const TICK = 200;

/** Sees a run through, from its place in the queue to its result. Whatever goes wrong, there is a result. */
export function supervise(
  plan: RunPlan,
  record: RunRecord,
  place: Workplace,
  controls: RunControls,
): Promise<RunResult> {
  return new Supervisor(plan, record, place, controls).run();
}

class Supervisor {
  readonly #halt = new AbortController();
  readonly #watch: Watch;
  readonly #redactor: Redactor;
  #baseMarked = false;

  constructor(
    private readonly plan: RunPlan,
    private readonly record: RunRecord,
    private readonly place: Workplace,
    private readonly controls: RunControls,
  ) {
    this.#redactor = new Redactor(place.env, record.secrets);
    const reader = DRIVERS[plan.harness].reader(plan.launch, Date.now());
    this.#watch = new Watch(record, reader, this.#redactor, (step) => this.#say(step));
  }

  async run(): Promise<RunResult> {
    const { plan, record, place } = this;
    const { signal } = this.controls;
    const interrupt = (): void => {
      const cause = typeof signal?.reason === 'string' ? signal.reason : 'its caller';
      this.#halt.abort({ code: 'interrupted', message: `The run was ended by ${cause}.` } satisfies Reason);
    };
    if (plan.refusal) this.#halt.abort(plan.refusal);
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    const callOffWatchdog = postWatchdog(record, place.env);
    const ticker = setInterval(() => this.#guarded(() => this.#tick()), TICK);

    const exitCode = await this.#execute().catch((error: unknown) => this.#fail(error));
    this.#guarded(() => this.#watch.finish());
    clearInterval(ticker);
    signal?.removeEventListener('abort', interrupt);

    const result = await this.#conclude(exitCode ?? null);
    callOffWatchdog();
    this.#aside(() => closeRun(record, result, place));
    this.#aside(() => pruneRuns(place, plan.settings.keepDays, Date.now()));
    return result;
  }

  async #execute(): Promise<number | undefined> {
    const { plan, record, place } = this;
    const { signal: halt } = this.#halt;
    if (record.detached) await waitForSlot(record, plan.settings.maxDetached, place, halt);
    if (halt.aborted) return undefined;

    const message = `The run did not finish within ${formatDuration(plan.timeout)}.`;
    const timer = setTimeout(() => this.#halt.abort({ code: 'timeout', message } satisfies Reason), plan.timeout);
    try {
      const launch = this.#launch();
      const setup = [plan.harness, launch.model, `profile ${record.inheritance.profile}`].filter(Boolean).join(', ');
      this.#say({ kind: 'start', text: `${record.name} (${setup})` });
      for (const text of plan.notices) this.#say({ kind: 'notice', text });
      const env = inheritedEnvironment(place.env, plan.variables, true);
      const command = await DRIVERS[plan.harness].runCommand(launch, env, { schema: runFile(record, 'schema') }, halt);
      if (halt.aborted) return undefined;
      return await runHarness(plan, record, command, {
        halt,
        leftovers: (count) => this.#say({ kind: 'notice', text: `processes left running, and now ended: ${count}` }),
        stdout: (line) => this.#guarded(() => this.#watch.onStdout(line)),
        stderr: (line) => this.#guarded(() => this.#watch.onStderr(line)),
      });
    } finally {
      clearTimeout(timer);
      // Codex is asked about its hooks before the launch, by a process of the run.
      if (!record.launched) await endTree(record, 0);
    }
  }

  #launch(): RunLaunch {
    const { record } = this;
    const pins = {
      ...this.plan.launch.pins,
      WORKER_RUN: '1',
      WORKER_RUN_ID: record.name,
      WORKER_MODE_RECEIPTS: runFile(record, 'receipts'),
      [CHAIN_VARIABLE]: chainWith(this.place.env, record.id),
    };
    return { ...this.plan.launch, pins };
  }

  #tick(): void {
    const { record, place } = this;
    // A heartbeat, for those who cannot see our pid. It also fails once the folder, with our receipts, is gone.
    utimesSync(runFile(record, 'record'), new Date(), new Date());
    if (statOf(runFile(record, 'stop'))) this.#halt.abort(STOPPED);
    this.#watch.tick();

    // A long fork has warmed its base long before it ends.
    const { base, launched } = record;
    if (!base || !launched || this.#baseMarked || !this.#watch.evidence.report.answered) return;
    this.#baseMarked = true;
    despiteStore(() => markUsed(place.store, base.dir, launched));
  }

  async #conclude(exitCode: number | null): Promise<RunResult> {
    const { plan, record, place } = this;
    const { evidence, receipts } = this.#watch;
    const { schema } = plan.inheritance;
    const faultIn = schema && (await import('./schema.ts')).compileSchema(schema).faultIn;
    const { session, model, tools } = evidence.report;
    if (session) await forgetSession(record, session, place.env).catch((error: unknown) => this.#notice(error));
    Object.assign(record, { sessionFile: receipts.sessionFile, model, tools });

    const judge = (): RunResult =>
      resultOf(record, {
        ...evidence,
        halt: this.#halt.signal.reason,
        exitCode,
        faultIn,
        sourceContext: plan.sourceContext,
      });
    // A result that cannot be saved is no `ok`: `wait` and `show` would tell another story.
    this.#guarded(() => saveResult(record, judge()));
    const result = judge();
    this.#aside(() => this.#say({ kind: 'end', text: describeEnding(result) }));
    return result;
  }

  /** A fault of ours ends the run, and never the process that would have to clean up after it. */
  #guarded(step: () => void): void {
    try {
      step();
      const objection = this.#watch.objection(DRIVERS[this.plan.harness]);
      if (objection) this.#halt.abort(objection);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): undefined {
    const { code, message } =
      error instanceof RunRefused ? error.reason : { code: 'runner_error', message: messageOf(error) };
    this.#halt.abort({ code, message: this.#redactor.text(message) });
  }

  /** For bookkeeping that the result does not depend on. */
  #aside(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#notice(error);
    }
  }

  #notice(error: unknown): void {
    this.#tell({ kind: 'notice', text: this.#redactor.text(messageOf(error)) });
  }

  #say(step: Step): void {
    this.#tell(addToTimeline(this.record, step));
  }

  #tell(step: Step): void {
    try {
      this.controls.onProgress?.(step);
    } catch (error) {
      this.#fail(error);
    }
  }
}
