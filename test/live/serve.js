import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves HTTP on this machine until the test ends. What `answer` returns is sent as `[status, body, headers]`. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://stand-in');
    const seen = { method: request.method, url, headers: request.headers, body: (await request.toArray()).join('') };
    requests.push(seen);
    const [status, body = {}, headers] = (await answer(seen, response)) ?? [];
    if (status) response.writeHead(status, headers).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { host: `127.0.0.1:${server.address().port}`, requests };
}
