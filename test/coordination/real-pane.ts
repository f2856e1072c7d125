import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

/** One real Claude Code process that takes several prompts, as a pane does. `command` is shell that starts it. */
export function openPane(place, env, command) {
  const flags = '-p --input-format stream-json --output-format stream-json --verbose --allowedTools Bash';
  const child = spawn('sh', ['-c', `exec env ${command} ${flags}`], {
    cwd: place.project,
    env: { ...place.env, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exit = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exit;
  };
  onTestFinished(kill);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function prompt(content) {
    child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (JSON.parse(line.value).type === 'result') return;
    }
    throw new Error(`Claude Code ended during the prompt "${content}".`);
  }
  return { prompt, kill };
}
