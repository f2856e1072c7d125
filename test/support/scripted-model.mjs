// A scripted stand-in for the Messages API, for driving the real `claude` CLI in tests.
// Node 20, no dependencies. Point ANTHROPIC_BASE_URL at the returned `url`.
//
// Each agent turn consumes one step:
//   { tool: 'Bash', input: {...} }          one tool call
//   [{ tool, input }, { tool, input }]      parallel tool calls (a { text } may be mixed in)
//   { text: 'done' }                        final answer
//   { status: 429, headers?, message? }     API error
//   (body) => step                          a step computed from the request
// An object step may also carry:
//   when: 'text'   only for a conversation whose opening messages contain this (subagents)
//   repeat: true   never used up
//   delayMs, usage
// When the steps run out, every turn is answered with SCRIPT_EXHAUSTED.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export const SCRIPT_EXHAUSTED = '(script exhausted)';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/**
 * `requests` holds the body of every agent turn, in order: what the model saw.
 * `sideRequests` holds the rest (probes, token counts, tool-less helper calls such as titles).
 * Set `isTurn` when the CLI runs with no tools at all (`--tools ""`).
 */
export async function startScriptedModel(steps, { isTurn = (body) => body.tools?.length > 0 } = {}) {
  const pending = [...steps];
  const requests = [];
  const sideRequests = [];
  let serial = 0;
  const nextId = (prefix) => `${prefix}_${process.pid}${String(++serial).padStart(6, '0')}`;

  function takeStep(body) {
    const firstReply = body.messages.findIndex((message) => message.role === 'assistant');
    const opening = JSON.stringify(firstReply < 0 ? body.messages : body.messages.slice(0, firstReply));
    let index = pending.findIndex((step) => step.when && opening.includes(step.when));
    if (index < 0) index = pending.findIndex((step) => !step.when);
    if (index < 0) return { text: SCRIPT_EXHAUSTED };
    const step = pending[index];
    if (!step.repeat) pending.splice(index, 1);
    return typeof step === 'function' ? step(body) : step;
  }

  function toMessage(step, model) {
    const content = [step]
      .flat()
      .map((part) =>
        part.tool
          ? { type: 'tool_use', id: nextId('toolu'), name: part.tool, input: part.input ?? {} }
          : { type: 'text', text: part.text },
      );
    return {
      id: nextId('msg'),
      type: 'message',
      role: 'assistant',
      model,
      content,
      stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
      stop_sequence: null,
      usage: { input_tokens: 100, output_tokens: 10, ...step.usage },
    };
  }

  async function handle(req, res) {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const body = chunks.length ? JSON.parse(Buffer.concat(chunks).toString()) : {};
    const path = req.url.split('?')[0];
    const turn = path === '/v1/messages' && isTurn(body);
    if (turn) requests.push(body);
    else sideRequests.push({ method: req.method, path, body });

    if (path === '/v1/messages/count_tokens') return sendJson(res, 200, { input_tokens: 100 });
    if (path !== '/v1/messages') return sendError(res, { status: 404 });

    const step = turn ? takeStep(body) : { text: 'ok' };
    if (step.delayMs) await sleep(step.delayMs, undefined, { ref: false });
    if (step.status) return sendError(res, step);
    const message = toMessage(step, body.model);
    return body.stream ? sendStream(res, message) : sendJson(res, 200, message);
  }

  const server = createServer((req, res) => {
    // 400 rather than 500: the CLI would retry a 500 for minutes and hide the mistake.
    handle(req, res).catch((error) =>
      res.headersSent ? res.destroy() : sendError(res, { status: 400, message: `scripted model: ${error}` }),
    );
  });
  await new Promise((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    sideRequests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function sendJson(res, status, value, headers) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers });
  res.end(JSON.stringify(value));
}

function sendError(res, { status, headers, message = `scripted ${status}` }) {
  sendJson(res, status, { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }, headers);
}

function sendStream(res, message) {
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  const emit = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  emit('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 0 } },
  });
  message.content.forEach((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    emit('content_block_start', { index, content_block: { ...block, ...empty } });
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  });
  emit('message_delta', { delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage });
  emit('message_stop');
  res.end();
}
