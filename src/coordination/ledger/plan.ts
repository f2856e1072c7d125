import { type ListItem, outline, type Section } from './outline.ts';

export interface Step {
  title: string;
  description: string;
  done: boolean;
}

/** A heading that is a step itself: `Step 2: ...`, `3. ...`. The list under it gives its details. */
const STEP_HEADING =
  /^(?:(?:step|task) ?#?\d{1,4}(?:\.\d{1,4})?[.):]?|\d{1,4}(?:\.\d{1,4}\.?|[.):]))(?: +[-–—])?(?: +|$)/i;

/** A heading over what explains a plan and is no part of the work. */
const BACKGROUND = new RegExp(
  `^(?:${[
    'context|background|overview|summary|problem|motivation|rationale|current state|goals?|non-goals?|out of scope',
    'notes?|risks?|assumptions|constraints|alternatives(?: considered)?|(?:open )?questions|references',
    'rollback(?: plan)?|(?:key |design )?decisions|trade-?offs',
    '(?:critical |key |affected |relevant )?files(?: to (?:modify|change|create|touch))?',
  ].join('|')})(?: (?:and|&) \\w+)?:?$`,
  'i',
);

/** The steps of a Markdown plan, in order: its list items, and the headings that have no steps under them. */
export function readSteps(markdown: string): Step[] {
  const sections = outline(markdown);
  const steps: Step[] = [];
  // The level of the heading whose subsections are being passed over, and the step that they describe.
  let passing: { level: number; step?: Step } | undefined;

  for (const [index, section] of sections.entries()) {
    const title = plain(section.title);
    const isParent = (sections[index + 1]?.level ?? 0) > section.level;
    const isNumbered = STEP_HEADING.test(title);
    if (passing && section.level > passing.level && !isNumbered) {
      if (passing.step) passing.step.description += `\n\n${title}\n${textOf(section.lines)}`;
      continue;
    }
    passing = undefined;
    const checkboxes = section.items.filter(({ marker }) => marker === 'checkbox');
    const groupsSteps = isParent && STEP_HEADING.test(plain(sections[index + 1]?.title ?? ''));

    if (BACKGROUND.test(title) && checkboxes.length === 0) {
      // As the document's title, such a word covers only its own text.
      if (!isTitle(sections, index)) passing = { level: section.level };
    } else if (isNumbered && checkboxes.length === 0 && !groupsSteps) {
      const step = headingStep(section);
      steps.push(step);
      passing = { level: section.level, step };
    } else if (groupsSteps && checkboxes.length === 0) {
      // A list before numbered steps explains them.
    } else if (section.items.length > 0) {
      for (const item of section.items) steps.push(itemStep(item));
    } else if (section.level > 0 && !isParent && !isTitle(sections, index)) {
      steps.push(headingStep(section));
    }
  }
  return steps.filter(({ title }) => title !== '');
}

/** The first heading, when all the others are below it. */
function isTitle(sections: readonly Section[], index: number): boolean {
  return index === 1 && sections.slice(2).every(({ level }) => level > (sections[1]?.level ?? 0));
}

function headingStep({ title, lines }: Section): Step {
  // Without its number, a step is still the same step after the plan was reordered.
  return { title: plain(title).replace(STEP_HEADING, '') || plain(title), description: textOf(lines), done: false };
}

function itemStep({ title, lines, checked }: ListItem): Step {
  return { title: plain(title), description: textOf(lines), done: checked };
}

function plain(title: string): string {
  return title
    .replace(/\*\*([^*]{1,300})\*\*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

function textOf(lines: readonly string[]): string {
  return lines.join('\n').trim();
}
