import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option } from 'commander';
import { LOG_KINDS, type LogEntry, type LogFilter, readLog } from '../audit/log.ts';
import { oneLine } from '../text/printable.ts';
import { type AddCommands, addCommand } from './cli.ts';
import { type Columns, print, printJson, printListing } from './terminal.ts';

type Row = Omit<LogEntry, 'at'> & { at: string };

const COLUMNS: Columns<Row> = {
  TIME: ({ at }) => at.replace(/\.\d+/, ''),
  KIND: ({ kind }) => kind,
  RULE: ({ rule }) => rule,
  SESSION: ({ session }) => session?.slice(0, 8),
  RUN: ({ run }) => run,
  DETAIL: ({ detail }) => detail,
};

const POLL_INTERVAL = 500;

export const addLogCommand: AddCommands = (program, { store }) => {
  addCommand(program, 'log', 'The audit trail of blocks, warnings and grants.', 'log --kind block --limit 20')
    .option('--session <id>', 'only this session (the start of its id is enough)')
    .option('--run <name>', 'only this worker run')
    .addOption(new Option('--kind <kind>', 'only this kind of entry').choices(LOG_KINDS))
    .option('--limit <count>', 'how many of the newest entries', wholeNumber, 100)
    .option('-f, --follow', 'go on printing new entries, one a line')
    .option('--json', 'print a JSON array (with --follow, an object a line)')
    .action(async ({ follow, json, ...filter }: LogFilter & { follow?: boolean; json?: boolean }) => {
      let rows = readLog(store, filter).map(toRow);
      if (!follow) return printListing(rows, json, COLUMNS, 'The log is empty.');
      for (let after = 0; ; rows = readLog(store, { ...filter, after, limit: -1 }).map(toRow)) {
        for (const row of rows) (json ? printJson : printLine)(row);
        after = rows.at(-1)?.id ?? after;
        await sleep(POLL_INTERVAL);
      }
    });
};

function toRow(entry: LogEntry): Row {
  return { ...entry, at: new Date(entry.at).toISOString() };
}

function printLine(row: Row): void {
  print(
    Object.values(COLUMNS)
      .map((cell) => oneLine(String(cell(row) ?? '-'), 300))
      .join('  '),
  );
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Expected a whole number of 1 or more.');
  return Number(text);
}
