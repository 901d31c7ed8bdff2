// `ingest` on one core and on two, and `flakes` on 10 million results against a bare DuckDB query.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { CLI, dataSet, ENV, peakMemory, report, scratchFolder, timeCommands } from './measure.js';

const [RESULTS, TESTS_IN_A_RUN, FILES, JOBS] = [10_000_000, 100, 20, 50];
// Each thread compiles the code for itself, which takes seconds, so a second core pays more on more runs.
const [FEW_COPIES, MANY_COPIES] = [30, 120];
const bytesIn = (store) => readdirSync(store).reduce((sum, name) => sum + statSync(join(store, name)).size, 0);
const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
const example = fileURLToPath(new URL('../examples/slow-cni-pull', import.meta.url));

/** Constructed: 50 jobs share 1,000 tests, 1% of results fail in 3,000 groups, and a fifth of them have a timed wait. */
async function largeStore(results) {
  const [seed, store] = [join(scratchFolder(), 'store'), scratchFolder()];
  peakMemory([CLI, 'ingest', example, '--store', seed]);
  cpSync(join(seed, 'flaketrace-store.json'), join(store, 'flaketrace-store.json'));
  const database = await (await DuckDBInstance.create()).connect();
  const runs = results / TESTS_IN_A_RUN / FILES;
  for (let file = 0; file < FILES; file++) {
    await database.run(`COPY (
      WITH r AS (SELECT n, 'prow/job-' || n % ${JOBS} || '/' || n AS run, (hash(n) >> 1)::BIGINT AS ingest FROM range(${file * runs}, ${(file + 1) * runs}) t(n)),
      t AS (SELECT run, ingest, k, n % 10 * 100 + k AS number, hash(n * 1000 + k) % 100 = 0 AS failed, 60000 + (hash(n, k) % 9000)::BIGINT AS duration_ms, n,
        'When testing feature ' || number || ' of the workload cluster it should become ready' AS test FROM r, range(${TESTS_IN_A_RUN}) u(k)),
      f AS (SELECT *, 'the controller of kind ' || (number * 3 + n // 10 % 3) // (1 + 20 * (k < 20)::INT) || ' refused the request' AS signature FROM t WHERE failed)
      FROM (
        (FROM '${seed}/*.parquet' LIMIT 0)
        UNION ALL BY NAME SELECT 'run' AS kind, run, ingest, 1 AS ingested_at, 'job-' || n % ${JOBS} AS job, n::VARCHAR AS run_id, 'failed' AS status,
          ['main', 'release-1.9'][n % ${JOBS} % 4 // 3 + 1] AS branch, sha1((n // 500)::VARCHAR) AS "commit", 1760000000000 + n * 60000 AS started_at,
          3600000 AS duration_ms, true AS lists_passes, MAP(['kubelet', 'containerd'], ['v1.3' || n % 3 || '.0', '2.0.' || n // 20000]) AS versions FROM r
        UNION ALL BY NAME SELECT 'result' AS kind, run, ingest, test, if(failed, 'failed', 'passed') AS status, duration_ms FROM t
        UNION ALL BY NAME SELECT 'step' AS kind, run, ingest, test, 'Waiting for the Cluster' AS step, duration_ms FROM t WHERE k % 5 = 0 AND NOT failed
        UNION ALL BY NAME SELECT 'failure' AS kind, run, ingest, test, 'failed' AS status, duration_ms, signature, sha1(signature)[:10] AS signature_id,
          signature || repeat(chr(10) || sha1(run), 25) AS message FROM f)
      ORDER BY kind, ingest) TO '${store}/runs-${file}.parquet' (COMPRESSION zstd)`);
  }
  return store;
}

async function benchFlakes() {
  const [store, tenth] = [await largeStore(RESULTS), await largeStore(RESULTS / 10)];
  const groupBy = `const { DuckDBInstance } = await import('${import.meta.resolve('@duckdb/node-api')}');
    const database = await (await DuckDBInstance.create()).connect();
    (await database.runAndReadAll("SELECT test, status, count(*) FROM '${store}/*.parquet' GROUP BY ALL")).getRows();`;
  const flakes = [CLI, 'flakes', '--store', store];
  const { stdout, megabytes } = peakMemory([...flakes, '--format', 'json']);
  const commands = [
    ['--input-type=module', '-e', groupBy],
    flakes,
    [...flakes, JSON.parse(stdout).groups[0].id],
    [CLI, 'flakes', '--store', tenth],
  ];
  const [bare, list, one, small] = timeCommands(
    commands.map((args) => [process.execPath, ...args]),
    3,
  );
  const baseline = `DuckDB group-by: ${seconds(bare)}`;
  report([
    { name: 'flakes, 10 million results', measured: seconds(list), baseline, ratio: list / bare, target: 'at most 3×' },
    { name: 'flakes <id>, 10 million results', measured: seconds(one), baseline, ratio: one / bare },
    {
      name: 'flakes, ten times the results',
      measured: seconds(list),
      baseline: `1 million: ${seconds(small)}`,
      ratio: list / small,
      target: 'at most 10×',
    },
    { name: 'the store, for one constructed result', measured: `${(bytesIn(store) / RESULTS).toFixed(1)} bytes` },
    { name: 'flakes, 10 million results: memory', measured: `${megabytes.toFixed(0)} MB` },
  ]);
}

function benchIngest(copies) {
  const [cases, folder, store] = [join(dataSet('runs'), 'cases'), scratchFolder(), join(scratchFolder(), 'store')];
  const names = readdirSync(cases).filter((name) => /^(capi|node)-/.test(name));
  const runs = names.length * copies;
  for (let at = 0; at < runs; at++) symlinkSync(join(cases, names[at % names.length]), join(folder, `run-${at}`));
  const ingest = [CLI, 'ingest', folder, '--store', store];
  const timeOn = (cores) => {
    const started = performance.now();
    execFileSync('taskset', ['-c', cores, process.execPath, ...ingest], { env: ENV, stdio: 'ignore' });
    return performance.now() - started;
  };
  const one = timeOn('0');
  rmSync(store, { recursive: true });
  const [two, again] = [timeOn('0,1'), timeOn('0,1')];
  report([
    {
      name: `ingest, ${runs} real runs, two cores`,
      measured: seconds(two),
      baseline: `one core: ${seconds(one)}`,
      ratio: one / two,
      target: 'at least 1.7× as fast',
    },
    { name: `ingest, one of ${runs} runs on one core`, measured: `${(one / runs).toFixed(0)} ms` },
    {
      name: `ingest, the same ${runs} runs again`,
      measured: seconds(again),
      baseline: `first time: ${seconds(two)}`,
      ratio: again / two,
    },
  ]);
  if (copies > FEW_COPIES) return;
  // Copies compress to nothing, so the size is that of the originals.
  const originals = join(scratchFolder(), 'store');
  peakMemory([CLI, 'ingest', ...names.map((name) => join(cases, name)), '--store', originals]);
  report([
    { name: 'ingest: memory', measured: `${peakMemory([...ingest, '--again']).megabytes.toFixed(0)} MB` },
    { name: 'the store, for one real run', measured: `${(bytesIn(originals) / names.length / 1000).toFixed(1)} kB` },
  ]);
}

if (process.argv[2] !== 'ingest') await benchFlakes();
if (process.argv[2] !== 'flakes') for (const copies of [FEW_COPIES, MANY_COPIES]) benchIngest(copies);
