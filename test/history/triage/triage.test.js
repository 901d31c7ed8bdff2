import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { triage } from '../../../src/public/history.ts';
import { folderWith } from '../../support/source-files.js';

const SNOWFLAKES = ['1976359094839158784', '1980591354589224960'];
const build = (job, number, started) => ({
  path: `gs://b/logs/${job}/${number}`,
  job,
  number,
  started: String(started),
  elapsed: '60.5',
  result: 'FAILURE',
});
const BUILDS = [
  build('sparse', SNOWFLAKES[1], 500),
  build('sparse', SNOWFLAKES[0], 400),
  build('dense', '10', 200),
  build('dense', '9', 100),
  build('dense', '0', 1),
];
const failure = (at, name, text) => JSON.stringify({ started: '1', build: BUILDS[at].path, name, failure_text: text });
const FAILURES = [
  failure(2, '[sig-node] t', 'é dial tcp 10.0.0.9:2379 refused'),
  failure(3, '[sig-node] t', 'é dial tcp 10.0.0.7:2379 refused'),
  failure(0, 'Volumes {x} mount', 'dial tcp 10.0.0.9:6443 refused'),
];

async function run({ tests = FAILURES.join('\n'), builds = JSON.stringify(BUILDS), ...files } = {}, options = {}) {
  const folder = folderWith({ tests, builds, ...files });
  const paths = Object.fromEntries(
    ['builds', 'output', ...Object.keys(files)].map((name) => [name, join(folder, name)]),
  );
  await triage({
    ...paths,
    tests: [join(folder, 'tests')],
    outputSlices: options.slices && join(folder, 'slices/PREFIX.json'),
  });
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  return { folder, read, data: read('output') };
}

test('the output has the shape that the web page reads', async () => {
  const { clustered, builds } = (await run()).data;
  expect(clustered).toMatchObject([
    {
      key: 'é dial tcp <ip>:2379 refused',
      id: expect.stringMatching(/^[0-9a-f]{20}$/),
      text: 'é dial tcp 10.0.0.9:2379 refused',
      spans: [19, 1, 13],
      owner: 'node',
      tests: [{ name: '[sig-node] t', jobs: [{ name: 'dense', builds: ['9', '10'] }] }],
    },
    { owner: 'testing', tests: [{ jobs: [{ builds: [SNOWFLAKES[1]] }] }] },
  ]);
  expect(builds).toMatchObject({
    jobs: { dense: [9, 2, 0], sparse: { [SNOWFLAKES[0]]: 2, [SNOWFLAKES[1]]: 3 } },
    cols: { started: [100, 200, 400, 500], elapsed: [60, 60, 60, 60], pr: ['', '', '', ''] },
    job_paths: { dense: 'gs://b/logs/dense', sparse: 'gs://b/logs/sparse' },
  });
});

test('each slice has its clusters, and the builds of their jobs under rows of its own', async () => {
  const { folder, read, data } = await run({ owners: '{"storage":["Volumes mount"]}' }, { slices: true });
  expect(readdirSync(join(folder, 'slices'))).toHaveLength(258);
  const { clustered, builds } = read('slices/sig-storage.json');
  expect(builds.cols.started[builds.jobs.sparse[SNOWFLAKES[1]]]).toBe(500);
  expect(Object.keys(builds.jobs)).toEqual(['sparse']);
  expect([clustered, read(`slices/${data.clustered[1].id.slice(0, 2)}.json`).clustered]).toEqual([
    [data.clustered[1]],
    [data.clustered[1]],
  ]);
});

test("--previous keeps another program's ids", async () => {
  const previous = JSON.stringify({
    clustered: [{ id: 'f'.repeat(20), key: 'UNIQ1', text: 'dial tcp 10.1.1.1:6443 refused' }],
  });
  expect((await run({ previous })).data.clustered[1].id).toBe('f'.repeat(20));
});

test('the order, line ends, byte order mark and compression of the input change nothing', async () => {
  const { data } = await run();
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(FAILURES, { minLength: 3 }),
      fc.constantFrom('\n', '\r\n', '\n\n'),
      fc.constantFrom('', '\ufeff'),
      fc.boolean(),
      async (lines, end, mark, isZipped) => {
        const text = mark + lines.join(end) + end;
        expect((await run({ tests: isZipped ? gzipSync(text) : text })).data).toEqual(data);
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test('a secret is in neither the text nor the key', async () => {
  const { data } = await run({ tests: failure(0, 't', `token ghp_${'abcD'.repeat(9)} refused`) });
  expect(data.clustered).toMatchObject([{ key: 'token [redacted] refused', text: 'token [redacted] refused' }]);
});

test.each([
  [{ tests: `${FAILURES[0]}\n{"build":` }, /tests:2 is not JSON/],
  [{ tests: '[1]' }, /tests:1 must be an object/],
  [{ tests: gzipSync(FAILURES.join('\n')).subarray(0, 60) }, /Read only in part/],
  [{ builds: '{}' }, /one JSON array/],
  [{ builds: '[{"number":1976359094839158784,"started":"1"}]' }, /must be digits in quotes/],
  [{ builds: '[{"number":"1","started":"today"}]' }, /"started" is not a number/],
  [{ owners: '{"node":"x"}' }, /list of test-name prefixes/],
])('bad input %# is refused by name', async (files, message) => {
  await expect(run(files)).rejects.toThrow(message);
});
