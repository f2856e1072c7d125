import { quoteName, tidyName } from '../../sessions/names.ts';
import type { Store } from '../../store/store.ts';
import { nearest } from '../../text/nearest.ts';

export interface Swarm {
  name: string;
  goal: string;
  at: number;
}

export function createSwarm(store: Store, name: string, goal: string, now: number): void {
  if (store.run('INSERT OR IGNORE INTO swarms VALUES (?, ?, ?)', name, goal, now).changes === 0) {
    throw new Error(`The swarm ${name} exists already. \`swarm goal\` changes its goal.`);
  }
}

export function setGoal(store: Store, name: string, goal: string): void {
  store.run('UPDATE swarms SET goal = ? WHERE name = ?', goal, name);
}

export function findSwarm(store: Store, name: string): Swarm | undefined {
  return store.get<Swarm>('SELECT * FROM swarms WHERE name = ?', tidyName(name));
}

export function getSwarm(store: Store, name: string): Swarm {
  const swarm = findSwarm(store, name);
  if (swarm) return swarm;
  const names = listSwarms(store).map((other) => other.name);
  const advice = names.length > 0 ? `Nearest: ${nearest(name, names).join(', ')}.` : '`swarm create` makes one.';
  throw new Error(`There is no swarm ${quoteName(name)}. ${advice}`);
}

export function listSwarms(store: Store): Swarm[] {
  return store.all<Swarm>('SELECT * FROM swarms ORDER BY name');
}
