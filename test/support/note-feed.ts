import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A brain feed on loopback for this test. Set `answer` to a body, or to a function that handles the response. */
export async function noteFeed(answer) {
  const feed = { answer, requests: [] };
  const server = createServer((request, response) => {
    feed.requests.push(request);
    if (typeof feed.answer === 'function') feed.answer(response);
    else response.end(typeof feed.answer === 'string' ? feed.answer : JSON.stringify(feed.answer));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return Object.assign(feed, { url: `http://127.0.0.1:${server.address().port}/notes` });
}
