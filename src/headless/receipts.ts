import type { Receipt } from '../audit/receipts.ts';
import { followObjects } from '../harness/json-lines.ts';
import type { Block } from './result.ts';

/** What our hooks say that they did in one session. A session that the worker starts writes to the same file. */
export class Receipts {
  started = false;
  sessionFile: string | undefined;
  /** The block with which a guard ended the turn. */
  ending: Block | undefined;
  readonly blocks: Block[] = [];
  readonly #seen = new Set<string>();
  readonly #readNew: () => void;
  #session: string | undefined;

  constructor(file: string) {
    this.#readNew = followObjects(file, (receipt) => this.#add(receipt as Partial<Receipt>));
  }

  /** Returns the blocks that are new. */
  update(session: string): Block[] {
    const known = this.blocks.length;
    this.#session = session;
    this.#readNew();
    return this.blocks.slice(known);
  }

  #add({ event, session, agent, transcript, tool, call, blocks }: Partial<Receipt>): void {
    if (session !== this.#session) return;
    if (event === 'SessionStart' && !agent) this.started = true;
    if (!agent) this.sessionFile = transcript ?? this.sessionFile;
    for (const { rule, message, endTurn } of blocks ?? []) {
      // Installed and injected hooks both judge each call.
      const key = `${call ?? event} ${rule}`;
      if (this.#seen.has(key)) continue;
      this.#seen.add(key);
      const block = { rule, message, tool: tool ?? null, call: call ?? null };
      this.blocks.push(block);
      if (endTurn && !agent) this.ending ??= block;
    }
  }
}
