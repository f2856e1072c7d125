import type { Store } from '../../store/store.ts';
import { quickDigest } from '../../system/digest.ts';
import { clip, printable } from '../../text/printable.ts';
import { storable } from '../body.ts';
import { addTask, findTask, getTask, LONGEST_TITLE, type Task } from '../swarm/tasks.ts';
import { readSteps, type Step } from './plan.ts';

export type IngestedTask = Task & { added: boolean };

const MOST_STEPS = 500;
const LONGEST_ID = 32;

/** Makes a task of each step, all or none. A step is known by its title, so a second run adds only what is new. */
export function ingestPlan(store: Store, swarm: string, markdown: string, now: number): IngestedTask[] {
  const steps = readSteps(printable(markdown).normalize());
  if (steps.length === 0) throw new Error('The plan has no steps. Write them as a list, checkboxes or headings.');
  if (steps.length > MOST_STEPS)
    throw new Error(`The plan has ${steps.length} steps, over the limit of ${MOST_STEPS}.`);

  const occurrences = new Map<string, number>();
  return store.transaction(() =>
    steps.map((step) => {
      // Two phases may each have a step "Run the tests".
      const name = step.title.toLowerCase();
      occurrences.set(name, (occurrences.get(name) ?? 0) + 1);
      return ingestStep(store, { swarm, key: `${quickDigest(name)} ${occurrences.get(name)}`, ...step }, now);
    }),
  );
}

function ingestStep(store: Store, step: Step & { swarm: string; key: string }, now: number): IngestedTask {
  const { swarm, key, done } = step;
  const title = storable(clip(step.title, LONGEST_TITLE), 'title');
  const details = [title === step.title ? '' : step.title, step.description].join('\n').trim();
  const description = details && storable(details, `step "${clip(title, 60)}"`);

  const known = store.get<{ id: string }>('SELECT id FROM tasks WHERE swarm = ? AND step = ?', swarm, key);
  const id = known?.id ?? freeId(store, swarm, title);
  if (!known) addTask(store, { swarm, id, title, description, step: key }, now);
  // What somebody holds or has finished stays as they know it.
  store.run("UPDATE tasks SET description = ?, state = ?, changed = ? WHERE swarm = ? AND id = ? AND state = 'open'", [
    description,
    done ? 'done' : 'open',
    now,
    swarm,
    id,
  ]);
  return { ...getTask(store, { swarm, id }), added: !known };
}

/** The title's first words, such as `add-the-endpoint`. */
function freeId(store: Store, swarm: string, title: string): string {
  const words = title
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/g) ?? ['step'];
  const joined = words.join('-');
  const stem = joined.length > LONGEST_ID ? joined.slice(0, LONGEST_ID + 1).replace(/-[^-]*$|.$/, '') : joined;
  let id = stem;
  for (let count = 2; findTask(store, { swarm, id }); count++) id = `${stem}-${count}`;
  return id;
}
