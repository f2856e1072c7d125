// A scripted stand-in for the Responses API, enough to drive `codex exec`. Node 20, no dependencies.
import { createServer } from 'node:http';

/**
 * Each POST to /responses consumes one step:
 *   { text }              assistant message; ends the turn
 *   { shell, args? }      exec_command call (args: workdir, tty, yield_time_ms, ...)
 *   { patch }             apply_patch call
 *   { code }              JavaScript for the code-mode `exec` tool
 *   { tool, args, namespace? }  any other function tool, such as write_stdin
 *   { status, error? }    HTTP error
 *   { hang: true }        never answers
 * Add `repeat: true` to play a step forever, or `tokens` to set the reported input usage.
 * A step may also be a function of the request body that returns a step.
 * Running out of steps answers 400, so a wrong script fails at once.
 *
 * @returns {Promise<{url: string, requests: object[], close(): Promise<void>}>}
 *   `url` is the provider's base_url; `requests` holds the parsed request bodies.
 */
export async function startScriptedResponses(steps) {
  const queue = [...steps];
  const requests = [];

  async function handle(req, res) {
    if (req.method !== 'POST' || !req.url.endsWith('/responses')) {
      return sendError(res, 404, { message: `not scripted: ${req.method} ${req.url}` });
    }
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const body = JSON.parse(Buffer.concat(chunks).toString('utf8'));
    const n = requests.push(body);

    const next = queue[0]?.repeat ? queue[0] : queue.shift();
    const step = typeof next === 'function' ? next(body) : next;
    if (!step) return sendError(res, 400, { message: 'script exhausted' });
    if (step.hang) return;
    if (step.status) return sendError(res, step.status, step.error);

    const id = `resp_${n}`;
    const input = step.tokens ?? 100;
    const usage = { input_tokens: input, output_tokens: 10, total_tokens: input + 10 };
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: outputItem(step, n) },
      { type: 'response.completed', response: { id, usage } },
    ];
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    res.end(events.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join(''));
  }

  const server = createServer((req, res) => {
    handle(req, res).catch((err) => sendError(res, 400, { message: `mock: ${err.message}` }));
  });
  await new Promise((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function outputItem(step, n) {
  const call_id = `call_${n}`;
  const custom = (name, input) => ({ type: 'custom_tool_call', call_id, name, input });
  const fn = (name, args) => ({
    type: 'function_call',
    call_id,
    name,
    namespace: step.namespace,
    arguments: JSON.stringify(args),
  });
  if ('shell' in step) return fn('exec_command', { cmd: step.shell, ...step.args });
  if ('tool' in step) return fn(step.tool, step.args ?? {});
  if ('patch' in step) return custom('apply_patch', step.patch);
  if ('code' in step) return custom('exec', step.code);
  if ('text' in step) {
    return { type: 'message', id: `msg_${n}`, role: 'assistant', content: [{ type: 'output_text', text: step.text }] };
  }
  throw new Error(`unknown step ${JSON.stringify(step)}`);
}

function sendError(res, status, error = { message: `scripted ${status}` }) {
  res.writeHead(status, { 'content-type': 'application/json' });
  res.end(JSON.stringify({ error }));
}
