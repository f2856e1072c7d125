import { defuse, fence, HEADINGS } from '../../text/fence.ts';
import { clip, oneLine } from '../../text/printable.ts';
import type { Task, TaskNote } from './tasks.ts';

const LONGEST = 1500;
/** What the goal keeps when the task has to be cut anyway. */
const GOAL_SHARE = 200;
const SHORTEST_NOTE = 60;
const LONGEST_NOTE = 400;

/** The goal, the task and its latest notes. Older notes give way first, then the goal, and the task last. */
export function refocusText(goal: string, task: Task, notes: readonly TaskNote[]): string {
  const heading = `${HEADINGS.refocus}: you hold task ${defuse(task.id)} of the swarm ${defuse(task.swarm)}. Keep to it.`;
  const compose = (goalText: string, taskText: string, noteLines: string[]): string => {
    const lines = [`Goal: ${goalText}`, `Task: ${taskText}`, ...noteLines];
    return `${heading}\n${fence(`swarm ${task.swarm}`, lines.join('\n'))}`;
  };

  const wholeTask = [task.title, task.description].filter(Boolean).join('\n');
  const room = LONGEST - compose('', '', []).length;
  // One character is kept for the ellipsis of a goal that is cut to nothing.
  const taskText = wholeTask.length < room ? wholeTask : clip(wholeTask, room - Math.min(goal.length, GOAL_SHARE));
  const goalText = clip(goal, room - taskText.length);

  let left = room - taskText.length - goalText.length;
  const noteLines: string[] = [];
  for (const { from, body } of notes.toReversed()) {
    const whole = oneLine(`Note by ${from}: ${body}`, noteLines.length === 0 ? LONGEST : LONGEST_NOTE);
    if (left <= Math.min(whole.length, SHORTEST_NOTE)) break;
    const line = clip(whole, left - 1);
    noteLines.unshift(line);
    left -= line.length + 1;
  }
  return compose(goalText, taskText, noteLines);
}
