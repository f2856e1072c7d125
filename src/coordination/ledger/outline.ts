/** A heading with what stands under it, up to the next heading. The text before the first has level 0. */
export interface Section {
  level: number;
  title: string;
  /** Every line, those of the items included. */
  lines: string[];
  items: ListItem[];
}

/** An item of a list that is not inside another item. */
export interface ListItem {
  title: string;
  marker: 'number' | 'bullet' | 'checkbox';
  checked: boolean;
  /** What is indented under it, or continues its line. */
  lines: string[];
}

const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const ITEM = /^( *)(?:(\d{1,9})[.)]|[-*+•]) +(?:\[([ xX])\](?: +|$))?(.*)/;
/** A line in bold that names a step stands for a heading. */
const BOLD_STEP = /^\*\*((?:step|task|phase) ?#?\d[^*]{0,300})\*\*:?(.*)/i;
const RULE = /^ {0,3}[-*_][-*_ ]{2,200}$/;
const UNDERLINE = /^ {0,3}(?:={3,200}|-{3,200})$/;
const FENCE = /^ *(`{3,20}|~{3,20})/;

/** The headings and lists of a Markdown text. Code blocks and comments hold neither. */
export function outline(markdown: string): Section[] {
  let section: Section = { level: 0, title: '', lines: [], items: [] };
  const sections = [section];
  let open: { item: ListItem; indent: number } | undefined;
  let previous = '';

  for (const { line, code } of readLines(markdown)) {
    const afterText = previous !== '';
    const heading = code ? undefined : headingAt(line, open ? '' : previous);
    const match = code || heading || RULE.test(line) ? null : ITEM.exec(line);
    const indent = line.length - line.trimStart().length;
    previous = code || heading ? '' : line;

    if (heading) {
      if (heading.underlined) section.lines.pop();
      section = { level: heading.level, title: heading.title, lines: [], items: [] };
      sections.push(section);
      open = undefined;
      continue;
    }
    section.lines.push(line);
    if (match && !(open && indent > open.indent + 1)) {
      const [, , number, box, title = ''] = match;
      const marker = box ? 'checkbox' : number ? 'number' : 'bullet';
      open = { item: { title, marker, checked: !!box?.trim(), lines: [] }, indent };
      section.items.push(open.item);
    } else if (open && (line === '' || indent > open.indent || code || (afterText && !RULE.test(line)))) {
      open.item.lines.push(line.slice(Math.min(indent, open.indent + 3)));
    } else {
      open = undefined;
    }
  }
  return sections;
}

function headingAt(line: string, previous: string): { level: number; title: string; underlined?: true } | undefined {
  const [, marks, title] = HEADING.exec(line) ?? [];
  if (marks && title) return { level: marks.length, title: title.replace(/ #{1,20}$/, '') };
  const [, bold, rest] = BOLD_STEP.exec(line) ?? [];
  if (bold) return { level: 6, title: bold + rest };
  if (!previous || RULE.test(previous) || !UNDERLINE.test(line)) return undefined;
  return { level: line.includes('=') ? 1 : 2, title: previous.trim(), underlined: true };
}

function* readLines(markdown: string): Generator<{ line: string; code: boolean }> {
  const lines = markdown.split('\n').map((line) => line.replaceAll('\t', '    ').trimEnd());
  const frontMatter = lines[0] === '---' && /^[\w-]+:/.test(lines[1] ?? '') ? lines.indexOf('---', 1) + 1 : 0;
  let fence: string | undefined;
  let comment = false;
  for (const line of lines.slice(frontMatter)) {
    if (comment || (!fence && line.trimStart().startsWith('<!--'))) {
      comment = !line.includes('-->');
      continue;
    }
    const [whole = '', marks] = FENCE.exec(line) ?? [];
    const rest = line.slice(whole.length);
    const wasCode = fence !== undefined;
    if (!fence) fence = rest.includes('`') ? undefined : marks;
    else if (marks?.startsWith(fence) && rest === '') fence = undefined;
    yield { line, code: wasCode || fence !== undefined };
  }
}
