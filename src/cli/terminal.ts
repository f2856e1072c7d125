import { styleText } from 'node:util';
import { oneLine, printable } from '../text/printable.ts';

type Style = Parameters<typeof styleText>[0];

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** A line in colour, on a terminal only. */
export function printStyled(style: Style, text: string): void {
  const plain = printable(text);
  process.stdout.write(`${process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, plain) : plain}\n`);
}

/** One line of JSON. JSON.stringify leaves DEL and the C1 controls raw, and a terminal obeys some of them. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`);
}

export type Columns<Row> = Record<string, (row: Row) => string | number | null | undefined>;

/** A listing: the rows as a JSON array, or a table, or `empty` when there are none. */
export function printListing<Row>(
  rows: readonly Row[],
  json: boolean | undefined,
  columns: Columns<Row>,
  empty: string,
): void {
  if (json) printJson(rows);
  else if (rows.length === 0) print(empty);
  else printTable(rows, columns);
}

export function printTable<Row>(rows: readonly Row[], columns: Columns<Row>): void {
  const titles = Object.keys(columns);
  const cells = rows.map((row) => Object.values(columns).map((cell) => oneLine(String(cell(row) ?? '-'), 160)));
  const widths = titles.map((title, at) =>
    cells.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), title.length),
  );
  const line = (row: string[]): string =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd();
  printStyled('bold', line(titles));
  for (const row of cells) print(line(row));
}
