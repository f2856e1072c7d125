const BORDER = ' | ';
const NARROWEST = 20;

/** A table of a label and two texts a row, with the texts wrapped to fit `width`. */
export function sideBySide(titles: string[], rows: string[][], width: number): string {
  const label = Math.max(...rows.map(([text = '']) => text.length));
  const column = Math.max(Math.floor((width - label) / 2) - BORDER.length, NARROWEST);
  const widths = [label, column, column];
  const rule = widths.map((size) => '-'.repeat(size)).join('-+-');
  return [titles, ...rows].map((cells) => layOut(cells, widths)).join(`\n${rule}\n`);
}

function layOut(cells: string[], widths: number[]): string {
  const columns = widths.map((width, at) => wrap(cells[at] ?? '', width));
  const height = Math.max(...columns.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) =>
    widths
      .map((width, at) => (columns[at]?.[line] ?? '').padEnd(width))
      .join(BORDER)
      .trimEnd(),
  ).join('\n');
}

/** Breaks at a space, or inside a word that is longer than a line. */
function wrap(text: string, width: number): string[] {
  const piece = new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, 'g');
  return text.split('\n').flatMap((line) => line.match(piece)?.map((part) => part.trimEnd()) ?? ['']);
}
