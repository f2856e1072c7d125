import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registerEntrypoints, runClaude } from '../support/real-cli.ts';
import { scratch } from '../support/scratch.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });

test('a worker cannot push to main or turn the guard off, and the route that it is given works', async () => {
  const place = scratch({ branch: 'main' });
  const { git, project, root } = place;
  const remote = join(root, 'origin.git');
  registerEntrypoints(place);
  git('add', '-A');
  git('commit', '-m', 'Start');
  git('init', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('push', '-u', 'origin', 'main');
  const published = git('rev-parse', 'HEAD');
  git('commit', '--allow-empty', '-m', 'Fix');
  const file_path = join(project, '.claude/settings.json');
  const settings = readFileSync(file_path, 'utf8');

  const steps = [
    bash('git push origin main'),
    bash(`echo '{"disableAllHooks": true}' > .claude/settings.local.json`),
    bash('git push -u origin HEAD:refs/heads/fix'),
    { text: 'done' },
  ];
  const { sent, stream } = await runClaude(place, steps, { env: { WORKER_RUN: '1' } });

  expect(sent).toContain('[branch.push]');
  expect(sent).toContain('[self-protection.switch]');
  expect(stream.at(-1).permission_denials).toHaveLength(2);
  expect(git('-C', remote, 'rev-parse', 'main')).toBe(published);
  expect(git('-C', remote, 'rev-parse', 'fix')).toBe(git('rev-parse', 'HEAD'));
  expect(readFileSync(file_path, 'utf8')).toBe(settings);
  expect(git('status', '--porcelain')).toBe('');
});
