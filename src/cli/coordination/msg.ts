import type { Command } from 'commander';
import {
  closeMessage,
  confirmMessage,
  getMessage,
  listMessages,
  type Message,
  sendMessage,
} from '../../coordination/inbox/messages.ts';
import { describeUnknown, resolveAddress } from '../../sessions/addresses.ts';
import { OPERATOR } from '../../sessions/names.ts';
import { type Presence, presenceOf } from '../../sessions/session.ts';
import { formatDuration } from '../../text/duration.ts';
import { fence } from '../../text/fence.ts';
import { addCommand, type Cli } from '../cli.ts';
import { print, printJson, printListing } from '../terminal.ts';
import { callerOf, closeToWorkers, type JsonOption, parseId, readBody } from './arguments.ts';

const OUTLOOK: Record<Presence, string> = {
  busy: 'is busy, and will see it at its next tool call, Stop or prompt',
  idle: 'is idle, and will see it at its next prompt',
  offline: 'is offline, and will see it when a pane with that address is prompted',
};

export function addMessageCommands(program: Command, cli: Cli): void {
  const { store, now } = cli;
  const msg = closeToWorkers(
    addCommand(program, 'msg', 'Mail between panes.', "msg send api 'The schema changed.'"),
    cli,
  );

  addCommand(
    msg,
    'send <address> <text>',
    'Send a message. A text of - is read from stdin.',
    "msg send api 'Rebase first.'",
  )
    .option('--create', 'accept an address that no pane has had yet')
    .option('--json', 'print the message as JSON')
    .action(async (to: string, text: string, { create, json }: JsonOption & { create?: boolean }) => {
      const body = await readBody(cli, text, 'message');
      reportSent(cli, sendMessage(store, { from: callerOf(cli).address, to, body, create }, now()), json);
    });

  addCommand(msg, 'inbox', 'List the messages that are not closed. It changes none.', 'msg inbox --of api')
    .option('--of <address>', 'somebody else’s messages')
    .option('--sent', 'the messages sent, not those received')
    .option('--all', 'closed ones too')
    .option('--json', 'print a JSON array')
    .action((options: InboxOptions) => listInbox(cli, options));

  addCommand(msg, 'read <id>', 'Print a message. For its addressee, that confirms it.', 'msg read 12')
    .option('--json', 'print the message as JSON')
    .action((id: string, { json }: JsonOption) => read(cli, parseId(id), json));

  addCommand(msg, 'reply <id> <text>', 'Answer a message, and close it.', "msg reply 12 'Done.'")
    .option('--json', 'print the answer as JSON')
    .action(async (id: string, text: string, { json }: JsonOption) => {
      reportSent(cli, reply(cli, parseId(id), await readBody(cli, text, 'message')), json);
    });

  addCommand(msg, 'close <id>', 'Close a message. Its sender can, to withdraw it.', 'msg close 12').action(
    (given: string) => {
      const { id, from, to } = getMessage(store, parseId(given));
      if (![from, to, OPERATOR].includes(callerOf(cli).address)) {
        throw new Error(`Message ${id} is from ${from} to ${to}. Only they and the operator can close it.`);
      }
      closeMessage(store, id, now());
      print(`Closed message ${id}.`);
    },
  );
}

type InboxOptions = JsonOption & { of?: string; sent?: boolean; all?: boolean };

function listInbox(cli: Cli, { of, sent, all, json }: InboxOptions): void {
  const { store } = cli;
  const { address, known } = of === undefined ? { ...callerOf(cli), known: true } : resolveAddress(store, of);
  if (!known) throw new Error(describeUnknown(store, address));
  const messages = listMessages(store, address, { sent, closed: all });
  const presences = new Map([...new Set(messages.map(({ to }) => to))].map((to) => [to, presenceOf(store, to)]));
  printListing(
    messages.map((message) => ({ ...message, addressee: presences.get(message.to) })),
    json,
    {
      ID: ({ id }) => id,
      FROM: ({ from }) => from,
      TO: ({ to, addressee }) => (to === OPERATOR ? to : `${to} (${addressee})`),
      STATE: ({ state }) => state,
      AGE: ({ at }) => formatDuration(cli.now() - at),
      BODY: ({ body }) => body,
    },
    `No messages ${sent ? 'from' : 'for'} ${address}.`,
  );
}

function read(cli: Cli, id: number, json: boolean | undefined): void {
  const { store, now } = cli;
  const message = getMessage(store, id);
  const { from, to, body, at } = message;
  const own = callerOf(cli).address === to;
  const state = own && message.state !== 'closed' ? 'confirmed' : message.state;
  if (json) printJson({ ...message, state, addressee: presenceOf(store, to) });
  else
    print(
      `Message ${id} from ${from} to ${to}, sent ${formatDuration(now() - at)} ago: ${state}\n${fence(from, body)}`,
    );
  if (own) confirmMessage(store, id, now());
}

function reply(cli: Cli, id: number, body: string): Message {
  const { store, now } = cli;
  const { address } = callerOf(cli);
  return store.transaction(() => {
    const { from, to } = getMessage(store, id);
    if (to !== address) throw new Error(`Message ${id} is for ${to}, and you are ${address}. Use \`msg send\`.`);
    closeMessage(store, id, now());
    return sendMessage(store, { from: address, to: from, body, replyTo: id, create: true }, now());
  });
}

function reportSent({ store }: Cli, message: Message, json: boolean | undefined): void {
  const { id, to, state } = message;
  const addressee = presenceOf(store, to);
  const outlook = to === OPERATOR ? 'The operator reads it with `msg inbox`' : `${to} ${OUTLOOK[addressee]}`;
  if (json) printJson({ ...message, addressee });
  else print(`Message ${id} is ${state}. ${outlook}.`);
}
