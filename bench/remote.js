// `explain` on a 1 GB Prow run behind a stand-in that takes 50 ms a request, against downloading the run whole.
import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { snowflake, startGcs } from '../test/support/stand-ins/gcs.js';
import { CLI, dataSet, ENV, median, report, scratchFolder, shared } from './measure.js';

const PARALLEL_REQUESTS = 32;

// The baseline starts each download as soon as its page is listed, and does not even write it to disk.
const DOWNLOAD_WHOLE = `
  import { Agent, get } from 'node:http';
  import { json } from 'node:stream/consumers';
  import { finished } from 'node:stream/promises';
  const [objects, prefix] = process.argv.slice(1);
  const agent = new Agent({ keepAlive: true, maxSockets: ${PARALLEL_REQUESTS} });
  const ask = (url, options) => new Promise((resolve, reject) => get(url, options, resolve).on('error', reject));
  const downloads = [];
  for (let page = { nextPageToken: '' }; page.nextPageToken !== undefined; ) {
    page = await json(await ask(objects + '?' + new URLSearchParams({ prefix, pageToken: page.nextPageToken }), {}));
    for (const { name } of page.items) {
      downloads.push(ask(objects + '/' + encodeURIComponent(name) + '?alt=media', { agent }).then((body) => finished(body.resume())));
    }
  }
  await Promise.all(downloads);
  agent.destroy();`;

const folder = join(scratchFolder(), 'run');
execFileSync(process.execPath, [shared('eval/inflate-run.mjs'), dataSet('runs'), folder]);
const gcs = await startGcs({ delay: 50 });
const path = `logs/e2e/${snowflake(Date.now() - 3_600_000)}`;
const link = gcs.addRun(path, { folder });

// The stand-in lives in this process, so commands cannot be timed synchronously.
async function measure(args, cache) {
  gcs.requests.length = 0;
  const started = performance.now();
  const env = { ...ENV, ...gcs.env, NO_PROXY: '*', no_proxy: '*', FLAKETRACE_CACHE_DIR: cache };
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: 1 << 30 });
  const ms = performance.now() - started;
  const controllers = gcs.requests.filter(({ url }) => url.pathname.endsWith('manager.log'));
  const controllerBytes = controllers.reduce((total, { bytes }) => total + bytes, 0);
  return { ms, stdout, requests: gcs.requests.length, bytes: gcs.bytesSent(), controllerBytes };
}

const explain = (source, cache) => measure([CLI, 'explain', source, '--format', 'json'], cache);
const causesIn = ({ stdout }) =>
  JSON.parse(stdout)
    .failures.map(({ diagnoses }) => diagnoses[0]?.code)
    .join();

const caches = [scratchFolder(), scratchFolder(), scratchFolder()];
const firstLooks = [];
for (const cache of caches) firstLooks.push(await explain(link, cache));
const first = { ...firstLooks[0], ms: median(firstLooks.map(({ ms }) => ms)) };
const second = await explain(link, caches[0]);
const local = await explain(folder);
if (causesIn(first) !== causesIn(local)) throw new Error(`By link: ${causesIn(first)}. By folder: ${causesIn(local)}.`);
const objects = `${gcs.origin}/storage/v1/b/${gcs.bucket}/o`;
const whole = await measure(['--input-type=module', '--eval', DOWNLOAD_WHOLE, objects, `${path}/`]);
gcs.close();

const seconds = ({ ms }) => `${(ms / 1000).toFixed(2)} s`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
const otherBytes = first.bytes - first.controllerBytes;
report([
  {
    name: `1 GB run by link (${causesIn(first)}): speed-up`,
    measured: seconds(first),
    baseline: `download whole ${seconds(whole)}`,
    ratio: whole.ms / first.ms,
    target: 'at least 20×',
  },
  { name: '  requests', measured: String(first.requests), baseline: `download whole ${whole.requests}` },
  {
    name: '  bytes, apart from shared controller logs',
    measured: `${megabytes(otherBytes)}, ${((100 * otherBytes) / whole.bytes).toFixed(2)}%`,
    baseline: `download whole ${megabytes(whole.bytes)}`,
    target: 'under 1%',
  },
  { name: '  bytes of shared controller logs', measured: megabytes(first.controllerBytes) },
  {
    name: `  second look, ${second.requests} requests`,
    measured: seconds(second),
    baseline: `from its folder ${seconds(local)}`,
    ratio: second.ms / local.ms,
    target: 'no request',
  },
]);
