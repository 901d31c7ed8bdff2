// Stores and runs for the benchmarks of history.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import { CLI, peakMemory, scratchFolder } from './measure.js';

const [TESTS_IN_A_RUN, FILES, JOBS] = [100, 20, 50];
const TESTS_IN_A_SUITE = 2000;

export const EXAMPLES = fileURLToPath(new URL('../examples', import.meta.url));

/** The example runs. */
export function smallStore() {
  const store = scratchFolder();
  peakMemory([CLI, 'ingest', EXAMPLES, '--store', store]);
  return store;
}

/** Constructed: 50 jobs share 1,000 tests, 1% of results fail in 3,000 groups, and a fifth of them have a timed wait.
 * The newest 500 runs have an example's report. */
export async function largeStore(results) {
  const [seed, store] = [smallStore(), scratchFolder()];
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
          3600000 AS duration_ms, true AS lists_passes,
          if(n >= ${results / TESTS_IN_A_RUN - 500}, (SELECT min(report) FROM '${seed}/*.parquet'), NULL) AS report, MAP(['kubelet', 'containerd'], ['v1.3' || n % 3 || '.0', '2.0.' || n // 20000]) AS versions FROM r
        UNION ALL BY NAME SELECT 'result' AS kind, run, ingest, test, if(failed, 'failed', 'passed') AS status, duration_ms FROM t
        UNION ALL BY NAME SELECT 'step' AS kind, run, ingest, test, 'Waiting for the Cluster' AS step, duration_ms FROM t WHERE k % 5 = 0 AND NOT failed
        UNION ALL BY NAME SELECT 'failure' AS kind, run, ingest, test, 'failed' AS status, duration_ms, signature, sha1(signature)[:10] AS signature_id,
          signature || repeat(chr(10) || sha1(run), 25) AS message FROM f)
      ORDER BY kind, ingest) TO '${store}/runs-${file}.parquet' (COMPRESSION zstd)`);
  }
  return store;
}

/** Constructed JUnit files, in which 40 tests flake, each with its own message. */
export function junitRuns(count) {
  const folder = scratchFolder();
  for (let run = 0; run < count; run++) {
    const cases = Array.from({ length: TESTS_IN_A_SUITE }, (_, test) => {
      const word = [...String(test)].map((digit) => 'abcdefghij'[digit]).join('');
      const fails = test % 50 === 0 && (run * 7 + test) % 61 === 0;
      return `<testcase name="Pods work in case ${test}" time="1">${fails ? `<failure>the ${word} check failed</failure>` : ''}</testcase>`;
    });
    const path = join(folder, 'e2e', String(1000 + run));
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'junit.xml'), `<testsuite>${cases.join('\n')}</testsuite>`);
    writeFileSync(join(path, 'started.json'), JSON.stringify({ timestamp: 1_780_000_000 + run * 7200 }));
  }
  return folder;
}
