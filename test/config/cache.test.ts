import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { recordTrust, revokeTrust } from '../../src/config/trust.ts';
import { findProject } from '../../src/project/repository.ts';
import { scratch } from '../support/scratch.ts';

const USER = '~/.worker-mode/config.yaml';

function configured(files) {
  const place = scratch();
  place.write(files);
  const folder = join(place.stateHome, 'cache');
  return {
    ...place,
    load: (env = {}) => loadConfig(findProject(place.project), { ...place.env, ...env }),
    cached: () => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []),
  };
}

test('a kept config equals a fresh one, and so does a damaged one', async () => {
  const place = configured({
    [USER]: 'enforcements: [Café first.]\nconditions:\n  - { name: a, program: make, message: No. }\n',
    '.worker-mode.yaml': 'guards: { branch: off }\n',
  });
  const fresh = await place.load();
  expect(fresh.problems).toEqual([]);
  expect(await place.load()).toEqual(fresh);
  const [file] = place.cached();
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(\n.*?)"block"/, '$1"off"  '));
  expect(await place.load()).toEqual(fresh);
});

test('an edit, trust and the profile each count at once', async () => {
  const place = configured({
    [USER]: 'refocus: { every: 5 }\nprofiles: { loose: { guards: { kubectl: warn } } }\n',
    '.worker-mode.yaml': 'guards: { branch: off }\n',
  });
  const { hash, file } = (await place.load()).untrusted;
  const branchMode = async () => (await place.load()).config.guards.branch.mode;
  recordTrust(hash, file, place.env);
  expect(await branchMode()).toBe('off');
  revokeTrust(hash, place.env);
  expect(await branchMode()).toBe('block');
  expect((await place.load({ WORKER_MODE_PROFILE: 'loose' })).config.guards.kubectl.mode).toBe('warn');
  place.write({ [USER]: 'refocus: { every: 6 }\n' });
  expect((await place.load()).config.refocus.every).toBe(6);
});

test('a config with a password is not kept', async () => {
  const url = ['redis://:', 'kX9vR2mQ7pLw', '@fleet.internal:6379'].join('');
  const place = configured({ [USER]: `fleet: { url: "${url}" }\n` });
  expect((await place.load()).config.fleet.url).toBe(url);
  expect(place.cached()).toEqual([]);
});
