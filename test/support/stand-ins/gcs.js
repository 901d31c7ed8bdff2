// Google Cloud Storage's JSON API and TestGrid's table, as their documentation and clients describe them.
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { rangeReply, serve } from './serve.js';

const BUCKET = 'kubernetes-ci-logs';

export const snowflake = (time) => String(((BigInt(time) - 1288834974657n) << 22n) + 1n);

function readPart(path, start, end) {
  const [buffer, descriptor] = [Buffer.allocUnsafe(end - start), openSync(path)];
  readSync(descriptor, buffer, 0, buffer.length, start);
  closeSync(descriptor);
  return buffer;
}

function firstAtOrAfter(names, wanted) {
  let [low, high] = [0, names.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (names[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One bucket. With `token` it is private. */
export async function startGcs({ delay, pageSize = 1000, token } = {}) {
  const objects = new Map();
  const tabs = new Map();
  let sorted;
  let generation = 1760000000000000;

  function list({ url, headers }) {
    const {
      prefix = '',
      delimiter,
      startOffset = '',
      endOffset,
      pageToken = '',
      fields,
    } = Object.fromEntries(url.searchParams);
    sorted ??= [...objects.keys()].sort();
    const [items, prefixes] = [[], []];
    let at = firstAtOrAfter(
      sorted,
      [prefix, startOffset, Buffer.from(pageToken, 'base64url').toString()].sort().at(-1),
    );
    const inRange = () => sorted[at]?.startsWith(prefix) && !(endOffset && sorted[at] >= endOffset);
    while (inRange() && items.length + prefixes.length < pageSize) {
      const name = sorted[at];
      const folder = delimiter ? name.slice(0, name.indexOf(delimiter, prefix.length) + 1) : '';
      if (folder) prefixes.push(folder);
      else items.push({ name, ...objects.get(name).listed });
      at = folder ? firstAtOrAfter(sorted, `${folder}\uffff`) : at + 1;
    }
    const nextPageToken = inRange() ? Buffer.from(sorted[at]).toString('base64url') : '';
    // Empty parts are left out, as are those that `fields` does not name.
    const parts = Object.entries({ items, prefixes, nextPageToken });
    const json = Object.fromEntries(parts.filter(([key, value]) => value.length > 0 && (fields ?? key).includes(key)));
    if (!/gzip/.test(headers['accept-encoding']) || !/gzip/.test(headers['user-agent'])) return { json };
    return { headers: { 'content-encoding': 'gzip' }, body: gzipSync(JSON.stringify(json), { level: 1 }) };
  }

  function download(request, { listed, slice }) {
    const size = Number(listed.size);
    if (!listed.contentEncoding) return rangeReply(request, size, slice);
    if (!/gzip/.test(request.headers['accept-encoding'])) return { body: gunzipSync(slice(0, size)) };
    const reply = rangeReply(request, size, slice);
    return { ...reply, headers: { ...reply.headers, 'content-encoding': 'gzip' } };
  }

  const server = await serve(
    (request) => {
      const { pathname, searchParams } = request.url;
      const query = tabs.get(`${pathname}#${searchParams.get('tab')}`);
      if (query) return { json: { query } };
      const [, bucket, name] = /^\/storage\/v1\/b\/([^/]+)\/o(?:\/([^/]+))?$/.exec(pathname) ?? [];
      if (bucket !== BUCKET) return undefined;
      if (token && request.headers.authorization !== `Bearer ${token}`) return { status: 401 };
      if (!name) return list(request);
      const object = objects.get(decodeURIComponent(name));
      return object && download(request, object);
    },
    { delay },
  );

  function store(name, size, slice, contentEncoding) {
    generation += Math.floor(Math.random() * 1e5);
    objects.set(name, { listed: { size: String(size), generation: String(generation), contentEncoding }, slice });
    sorted = undefined;
  }

  /** With `gzip`, the object is stored as Prow stores a compressed log. */
  function add(name, content, { gzip = false } = {}) {
    const bytes = gzip ? gzipSync(content) : Buffer.from(content);
    store(name, bytes.length, (start, end) => bytes.subarray(start, end), gzip ? 'gzip' : undefined);
  }

  /** A run at this path, of `files` or of a `folder` on disk. A `result` of null leaves it unfinished. */
  function addRun(path, { files = {}, folder, result = 'FAILURE', startedAt = Date.now() - 3_600_000 } = {}) {
    const timestamp = Math.floor(startedAt / 1000);
    add(`${path}/started.json`, JSON.stringify({ timestamp }));
    const finished = { timestamp: timestamp + 60, passed: result === 'SUCCESS', result };
    if (result) add(`${path}/finished.json`, JSON.stringify(finished));
    for (const [name, content] of Object.entries(files)) add(`${path}/${name}`, content);
    for (const name of folder ? readdirSync(folder, { recursive: true }) : []) {
      const stats = statSync(join(folder, name));
      if (stats.isFile())
        store(`${path}/${name}`, stats.size, (start, end) => readPart(join(folder, name), start, end));
    }
    return `gs://${BUCKET}/${path}`;
  }

  /** Gives the tab's link. */
  function addTab(dashboard, tab, jobPath) {
    tabs.set(`/${dashboard}/table#${tab}`, `${BUCKET}/${jobPath}`);
    return `${server.origin}/${dashboard}#${tab}`;
  }

  return Object.assign(server, { bucket: BUCKET, env: { STORAGE_EMULATOR_HOST: server.origin }, add, addRun, addTab });
}
