import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { createHttp, PARALLEL_REQUESTS } from '../../src/sources/http/http.ts';
import { forTest } from '../support/stand-ins/for-test.js';
import { serve } from '../support/stand-ins/serve.js';

const http = createHttp({ env: {} });
const answering = (options) => forTest(serve(() => ({ body: 'a whole reply' }), options));

test('retries an error status, a dropped connection and a body that was cut short', async () => {
  const server = await answering();
  server.faults.push({ reply: { status: 503 } }, { drop: true }, { cut: true });
  expect(await (await http.fetch(server.origin)).text()).toBe('a whole reply');
  expect(server.requests).toHaveLength(4);
});

test('gives up after four attempts, with one line that shows no more than the host', async () => {
  const server = await answering();
  server.faults.push({ drop: true, times: 9 });
  await expect(http.fetch(`${server.origin}/a?sig=private`)).rejects.toThrow(
    /^no whole reply came from 127\.0\.0\.1:\d+ \(\w+\); check the network and HTTPS_PROXY$/,
  );
  expect(server.requests).toHaveLength(4);
});

test('waits as long as Retry-After says, but not for an hour', async () => {
  const server = await answering();
  server.faults.push({ reply: { status: 429, headers: { 'retry-after': '1' } } });
  const before = Date.now();
  expect((await http.fetch(server.origin)).status).toBe(200);
  expect(Date.now() - before).toBeGreaterThanOrEqual(990);
  server.faults.push({ reply: { status: 429, headers: { 'retry-after': '3600' } } });
  expect((await http.fetch(server.origin)).status).toBe(429);
});

test('does not repeat a POST that may have had its effect', async () => {
  const server = await answering();
  server.faults.push({ reply: { status: 502 } });
  expect((await http.fetch(server.origin, { method: 'POST', body: 'x' })).status).toBe(502);
  expect(server.requests.map(({ body }) => body)).toEqual(['x']);
});

test('a redirect keeps credentials only within one origin, and a loop ends', async () => {
  const other = await answering();
  const targets = { '/a': '/b', '/b': other.origin, '/loop': '/loop' };
  const server = await forTest(serve(({ url }) => ({ status: 302, headers: { location: targets[url.pathname] } })));
  await http.fetch(`${server.origin}/a`, { headers: { authorization: 'secret' } });
  const sent = [...server.requests, ...other.requests].map(({ headers }) => headers.authorization);
  expect(sent).toEqual(['secret', 'secret', undefined]);
  await expect(http.fetch(`${server.origin}/loop`)).rejects.toThrow('more than 5 times');
});

test('bounds the requests under way', async () => {
  const server = await answering({ delay: 20 });
  await Promise.all(Array.from({ length: 100 }, () => http.fetch(server.origin)));
  expect(server.mostAtOnce).toBeGreaterThan(1);
  expect(server.mostAtOnce).toBeLessThanOrEqual(PARALLEL_REQUESTS);
});

test('a signal ends a wait', async () => {
  const server = await answering();
  server.faults.push({ reply: { status: 429, headers: { 'retry-after': '50' } } });
  const stopping = new AbortController();
  const client = createHttp({ env: {}, signal: stopping.signal, onProgress: () => stopping.abort() });
  await expect(client.fetch(server.origin)).rejects.toMatchObject({ name: 'AbortError' });
});

test('goes through the proxy, except to a host in NO_PROXY', async () => {
  const [server, proxy] = [await answering(), await answering()];
  const tunnels = [];
  proxy.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    if (url.endsWith(':443')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(new URL(server.origin).port, '127.0.0.1')).pipe(socket);
  });
  const direct = createHttp({ env: { HTTP_PROXY: proxy.origin, NO_PROXY: '127.0.0.1' } });
  await direct.fetch(server.origin);
  expect([tunnels, proxy.requests]).toEqual([[], []]);
  await createHttp({ env: { http_proxy: proxy.origin } }).fetch(server.origin);
  const secure = createHttp({ env: { HTTPS_PROXY: proxy.origin.replace('http://', '') } });
  await expect(secure.fetch('https://ci.invalid')).rejects.toThrow('check the network and HTTPS_PROXY');
  expect(tunnels).toEqual([new URL(server.origin).host, 'ci.invalid:443']);
});
