import { DAY } from '../../text/duration.ts';
import type { Tables } from './tables.ts';

const sessions = `
  CREATE TABLE sessions (
    key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, kind TEXT NOT NULL, harness TEXT NOT NULL,
    address TEXT NOT NULL, asked TEXT NOT NULL, guest INTEGER NOT NULL, project TEXT NOT NULL, run TEXT,
    pid INTEGER NOT NULL, started TEXT NOT NULL, source TEXT, state TEXT NOT NULL,
    bound INTEGER NOT NULL DEFAULT 0, holds INTEGER NOT NULL DEFAULT 0,
    since INTEGER NOT NULL, seen INTEGER NOT NULL, ending TEXT
  );
  CREATE INDEX sessions_by_id ON sessions (id);
  CREATE INDEX sessions_by_address ON sessions (address);
  CREATE TABLE addresses (name TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;`;

const inbox = `
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, recipient TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending', at INTEGER NOT NULL, reply_to INTEGER, origin TEXT UNIQUE,
    showings INTEGER NOT NULL DEFAULT 0, session INTEGER, turn TEXT, shown_on TEXT, transcript_size INTEGER,
    changed INTEGER, body TEXT NOT NULL
  );
  CREATE INDEX messages_open ON messages (recipient, id) WHERE state IN ('pending', 'delivered');`;

const broadcasts = `
  CREATE TABLE broadcasts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, severity TEXT NOT NULL, channel TEXT, recipient TEXT,
    project TEXT, ignore_channels INTEGER NOT NULL DEFAULT 0, origin TEXT UNIQUE, at INTEGER NOT NULL,
    expires INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE INDEX broadcasts_by_expiry ON broadcasts (expires);
  CREATE TABLE broadcast_views (
    broadcast INTEGER NOT NULL, address TEXT NOT NULL, showings INTEGER NOT NULL DEFAULT 0, shown INTEGER,
    acknowledged INTEGER, PRIMARY KEY (broadcast, address)
  ) WITHOUT ROWID;`;

const swarms = `
  CREATE TABLE swarms (name TEXT PRIMARY KEY, goal TEXT NOT NULL, at INTEGER NOT NULL);
  CREATE TABLE tasks (
    swarm TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, description TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open', holder TEXT, generation INTEGER NOT NULL DEFAULT 0,
    attended INTEGER NOT NULL DEFAULT 0, step TEXT, changed INTEGER NOT NULL, PRIMARY KEY (swarm, id)
  );
  CREATE TABLE task_notes (
    id INTEGER PRIMARY KEY, swarm TEXT NOT NULL, task TEXT NOT NULL, sender TEXT NOT NULL, at INTEGER NOT NULL,
    origin TEXT UNIQUE, body TEXT NOT NULL
  );
  CREATE INDEX task_notes_by_task ON task_notes (swarm, task);
  CREATE TABLE members (
    address TEXT PRIMARY KEY, swarm TEXT NOT NULL, lane TEXT, first_task TEXT, task TEXT, generation INTEGER,
    joined INTEGER NOT NULL, nudged INTEGER
  ) WITHOUT ROWID;
  CREATE TABLE claim_refusals (
    address TEXT NOT NULL, actor TEXT NOT NULL, call TEXT, at INTEGER NOT NULL, UNIQUE (address, actor, call)
  );
  CREATE TABLE refocusings (
    session INTEGER PRIMARY KEY, digest TEXT NOT NULL, calls INTEGER NOT NULL, showings INTEGER NOT NULL
  );
  CREATE TABLE waits (address TEXT PRIMARY KEY, reason TEXT NOT NULL, until INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE accepted_plans (session TEXT PRIMARY KEY, file TEXT, shown INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;`;

const ledger = `
  CREATE TABLE ledger (
    id INTEGER PRIMARY KEY AUTOINCREMENT, swarm TEXT NOT NULL, sender TEXT NOT NULL, audience TEXT NOT NULL, task TEXT,
    at INTEGER NOT NULL, withdrawn INTEGER, body TEXT NOT NULL
  );
  CREATE TABLE ledger_deliveries (
    event INTEGER NOT NULL, address TEXT NOT NULL, showings INTEGER NOT NULL DEFAULT 0, session INTEGER, turn TEXT,
    holds INTEGER NOT NULL DEFAULT 0, passed INTEGER, acknowledged INTEGER, PRIMARY KEY (event, address)
  ) WITHOUT ROWID;
  CREATE INDEX ledger_unhandled ON ledger_deliveries (address, event) WHERE acknowledged IS NULL;`;

export const coordinationTables: Tables = {
  create: [sessions, inbox, broadcasts, swarms, ledger].join(''),
  prune: [
    `DELETE FROM sessions WHERE seen < @now - ${30 * DAY} AND ending IS NOT NULL`,
    // A process that was killed never reported its end.
    `DELETE FROM sessions WHERE seen < @now - ${90 * DAY}`,
    'DELETE FROM refocusings WHERE session NOT IN (SELECT key FROM sessions)',
    'DELETE FROM accepted_plans WHERE session NOT IN (SELECT id FROM sessions)',
    `DELETE FROM messages
     WHERE state = 'closed' AND changed < @now - ${30 * DAY} OR state = 'confirmed' AND changed < @now - ${90 * DAY}`,
    `DELETE FROM broadcasts WHERE expires < @now - ${7 * DAY}`,
    'DELETE FROM broadcast_views WHERE broadcast NOT IN (SELECT id FROM broadcasts)',
    `DELETE FROM tasks WHERE state = 'done' AND changed < @now - ${90 * DAY}`,
    'DELETE FROM task_notes WHERE (swarm, task) NOT IN (SELECT swarm, id FROM tasks)',
    `DELETE FROM claim_refusals WHERE at < @now - ${DAY}`,
    'DELETE FROM waits WHERE until < @now',
    `DELETE FROM ledger WHERE at < @now - ${90 * DAY}
       AND id NOT IN (SELECT event FROM ledger_deliveries WHERE acknowledged IS NULL)
       AND (audience = 'record' OR withdrawn IS NOT NULL OR id IN (SELECT event FROM ledger_deliveries))`,
    'DELETE FROM ledger_deliveries WHERE event NOT IN (SELECT id FROM ledger)',
    `DELETE FROM members WHERE joined < @now - ${90 * DAY} AND task IS NULL
       AND address NOT IN (SELECT address FROM sessions)`,
    `DELETE FROM addresses WHERE at < @now - ${90 * DAY}
       AND name NOT IN (SELECT address FROM sessions) AND name NOT IN (SELECT address FROM members)
       AND name NOT IN (SELECT recipient FROM messages WHERE state IN ('pending', 'delivered'))`,
  ],
};
