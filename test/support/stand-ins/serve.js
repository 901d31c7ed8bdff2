// A loopback HTTP server with delay and faults, for the stand-ins of each service. It needs no test runner.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `handle({ url, method, headers, body })` gives `{ status, headers, body }` or `{ json }`; nothing means 404.
 * A fault is `{ match, times, reply }`, `{ match, times, drop: true }` (no reply) or `{ match, times, cut: true }`
 * (half of the body), where `match` is a part of the address.
 */
export async function serve(handle, { delay = 0 } = {}) {
  const state = { requests: [], faults: [], mostAtOnce: 0 };
  let atOnce = 0;
  const server = createServer(async (incoming, response) => {
    state.mostAtOnce = Math.max(state.mostAtOnce, ++atOnce);
    const url = new URL(incoming.url, state.origin);
    const { method, headers } = incoming;
    const request = { url, method, headers, body: Buffer.concat(await incoming.toArray()).toString(), bytes: 0 };
    state.requests.push(request);
    if (delay > 0) await sleep(delay);
    const fault = state.faults.find(({ match = '', times = 1 }) => times > 0 && incoming.url.includes(match));
    if (fault) fault.times = (fault.times ?? 1) - 1;
    const reply = fault?.reply ?? (await handle(request)) ?? { status: 404, json: { message: 'Not Found' } };
    atOnce--;
    if (fault?.drop) return response.destroy();
    const content = reply.json === undefined ? (reply.body ?? '') : JSON.stringify(reply.json);
    const body = typeof content === 'string' ? Buffer.from(content) : content;
    const type = reply.json === undefined ? {} : { 'content-type': 'application/json' };
    response.writeHead(reply.status ?? 200, { 'content-length': body.length, ...type, ...reply.headers });
    request.bytes = body.length;
    if (fault?.cut) response.write(body.subarray(0, body.length / 2), () => response.destroy());
    else response.end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return Object.assign(state, {
    origin: `http://127.0.0.1:${server.address().port}`,
    server,
    bytesSent: () => state.requests.reduce((total, { bytes }) => total + bytes, 0),
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

/** The reply to a request that may have a Range header. `slice(start, end)` gives those bytes. */
export function rangeReply({ headers }, size, slice) {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? '') ?? [];
  if (first === undefined) return { body: slice(0, size) };
  const [start, end] = [Number(first), Math.min(size, last ? Number(last) + 1 : size)];
  if (start >= size) return { status: 416 };
  return { status: 206, headers: { 'content-range': `bytes ${start}-${end - 1}/${size}` }, body: slice(start, end) };
}
