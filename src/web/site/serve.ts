import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { reasonOf } from '../../sources/files.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Pages } from './site.ts';
import { INDEX_PAGE } from './site.ts';

/** Any port, so that a tunnel works. Another name means that some web site has pointed its own at this machine. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

async function answer(pages: Pages, { headers, method, url = '' }: IncomingMessage): Promise<[number, string]> {
  if (!LOOPBACK_HOST.test(headers.host ?? '')) return [403, 'The dashboard answers only to 127.0.0.1 and localhost.'];
  if (method !== 'GET' && method !== 'HEAD') return [405, 'The dashboard is read-only.'];
  const render = pages.get(url.slice(1).split('?')[0] || INDEX_PAGE);
  return render ? [200, await render()] : [404, 'There is no such page.'];
}

/** Serves the pages on loopback. It serves no file by its name, so no path leads anywhere else. */
export async function serveSite(pages: Pages, port = 0): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(pages, request).catch((error): [number, string] => [500, reasonOf(error)]);
    const type = `text/${status === 200 ? 'html' : 'plain'}; charset=utf-8`;
    response.writeHead(status, { 'content-type': type, 'x-content-type-options': 'nosniff' }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(
      `Cannot serve on port ${port}: ${error.code === 'EADDRINUSE' ? 'it is in use' : reasonOf(error)}`,
    );
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
