import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { counts, eachLine, read, stepUnderWay } from './read.js';

const real = (name) => readFileSync(new URL(`../../fixtures/go-test/${name}`, import.meta.url), 'utf8');
const named = (run, name) => run.tests.find((one) => one.name === name);
const events = (...all) => all.map((event) => JSON.stringify({ Action: 'output', Package: 'p', ...event })).join('\n');

test.each([
  [['go-quiet.txt'], counts(0, 4)],
  [['go-verbose.txt'], counts(4, 4, 1)],
  [['gotestsum.txt'], counts(4, 3, 1, 1)],
  [['gotestsum.xml'], counts(4, 3, 1, 1)],
  [['gotestsum.jsonl'], counts(4, 3, 1, 1)],
  [['gotestsum.txt', 'gotestsum.xml', 'gotestsum.jsonl'], counts(4, 3, 1, 1)],
])('%s', async (files, expected) => {
  const run = await read(...files.map(real));
  expect(run).toMatchObject({ counts: expected, warnings: [], suiteFailures: [] });
  const fatal = named(run, 'TestFatal');
  expect(fatal.failures[0]).toMatchObject({
    message: 'Pod shop/web never became Ready:\ncontext deadline exceeded',
    location: 'plain_test.go:16',
  });
  expect(stepUnderWay(fatal)).toBe('creating Pod shop/web');
  expect(fatal.output.some(({ quote }) => quote.includes('deleting namespace shop'))).toBe(true);
  expect(named(run, 'TestTable/bad').failures[0].message).toBe(
    'Not equal:\nexpected: 2\nactual  : 1\nreplicas of shop/web',
  );
  expect(run.tests.filter((one) => one.failedThroughSubtest).map(({ name }) => name)).toEqual(['TestTable']);
});

test.each([
  ['a prefix', 'go-verbose.txt', (line) => `2026-03-04T10:00:00.0000000Z     default: ${line}\r`, counts(4, 4, 1)],
  ['lost indentation', 'go-quiet.txt', (line) => line.trimStart(), counts(0, 4)],
  [
    'masked braces',
    'gotestsum.jsonl',
    (line) => `2026-03-04T10:00:00.0000000Z ${line.replace(/[{}]/g, '***')}`,
    counts(4, 3, 1, 1),
  ],
])('%s changes no result', async (_, file, change, expected) => {
  const run = await read(eachLine(real(file), change));
  expect(run.counts).toEqual(expected);
  expect(named(run, 'TestFatal').failures[0].message).toMatch(/^Pod shop\/web never became Ready:\ncontext/);
});

test('a timeout fails the test that was running; one that waited its turn never ran', async () => {
  const run = await read(real('go-timeout.txt'));
  expect(run.counts).toEqual(counts(1, 1, 1));
  expect(run.tests[0]).toMatchObject({ name: 'TestHang', failures: [{ state: 'timedout' }] });
  expect(stepUnderWay(run.tests[0])).toBe('waiting for Node worker');
});

// The rest are constructed.
const PANIC = 'panic: boom\n\ngoroutine 7 [running]:\np.TestA.func1()\n\t/src/p/a_test.go:9 +0x1\n';

test('a panic belongs to the test in its stack, and the others stood by', async () => {
  const run = await read(`=== RUN   TestA\n=== RUN   TestB\n${PANIC}FAIL\tp\t0.1s\n`);
  expect(run.tests).toMatchObject([
    {
      name: 'TestA',
      role: 'real',
      failures: [{ state: 'panicked', message: 'panic: boom', location: '/src/p/a_test.go:9' }],
    },
    { name: 'TestB', role: 'bystander' },
  ]);
});

test("a panic or a result that a test only printed is not the run's", async () => {
  const run = await read(
    `=== RUN   TestA\n${PANIC}    a_test.go:1: the child said\n        --- FAIL: TestInner (0.00s)\n--- PASS: TestA (0.10s)\nPASS\n`,
  );
  expect(run).toMatchObject({ counts: counts(1), suiteFailures: [], passedByLog: true });
});

test('a race has its report', async () => {
  const run = await read(
    '==================\nWARNING: DATA RACE\nWrite at 0x1 by goroutine 8:\n==================\n--- FAIL: TestA (0.00s)\n    testing.go:1: race detected during execution of test\nFAIL\n',
  );
  expect(run.tests[0].failures[0].message).toBe(
    'race detected during execution of test\nWARNING: DATA RACE\nWrite at 0x1 by goroutine 8:',
  );
});

test.each([
  ['text', '# p [p.test]\n./a.go:5:2: undefined: x\nFAIL\tp [build failed]\nFAIL\n'],
  [
    'JSON',
    events(
      { Action: 'build-output', ImportPath: 'p [p.test]', Output: './a.go:5:2: undefined: x\n' },
      { Action: 'fail', FailedBuild: 'p [p.test]' },
    ),
  ],
])('a build failure in %s is no test', async (_, text) => {
  const run = await read(text);
  expect(run).toMatchObject({ counts: counts(0), found: false, passedByLog: false });
  expect(run.suiteFailures).toMatchObject([
    { suite: 'p', failure: { message: expect.stringContaining('undefined: x') } },
  ]);
  expect(run.jobLogs[0].lines.map(({ quote }) => quote)).toContain('./a.go:5:2: undefined: x');
});

test('a cached package passed, and one with no tests to run did not', async () => {
  expect(await read('ok  \tp\t(cached)\n')).toMatchObject({ found: true, passedByLog: true });
  expect(await read('ok  \tp\t0.1s [no tests to run]\n')).toMatchObject({ found: false, passedByLog: undefined });
});

test('with -count any failure fails the test', async () => {
  const run = await read(
    '=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestA\n--- PASS: TestA (0.00s)\nFAIL\nFAIL\tp\t0.1s\n',
  );
  expect(run.counts).toEqual(counts(0, 1));
});

test('a failure after a Ginkgo suite is not taken for its wrapper', async () => {
  const run = await read(
    'Running Suite: a - /a\nRan 1 of 1 Specs in 1.000 seconds\nSUCCESS! -- 1 Passed | 0 Failed | 0 Pending | 0 Skipped\nPASS\n--- FAIL: TestA (0.00s)\nFAIL\n',
  );
  expect(run.counts).toEqual(counts(1, 1));
});

test('output that stops in a test says so', async () => {
  const run = await read('=== RUN   TestA\n    a_test.go:1: waiting\n');
  expect(run.tests).toMatchObject([{ status: 'failed', role: 'bystander' }]);
  expect(run.warnings).toEqual([expect.stringContaining('ends while tests were still running')]);
});

test("AgentBaker's lines become steps and a failure, with wall times from the JSON", async () => {
  const say = (time, Output) => ({ Time: `2026-03-04T${time}Z`, Test: 'Test_Windows', Output });
  const run = await read(
    events(
      { ...say('10:00:00'), Action: 'run' },
      say('10:14:47', '    kube.go:90: [887.774s] → waiting for pod default/web...\n'),
      say('10:20:50', '    kube.go:99: [1250.300s] ✓ waiting for pod default/web done (362.5s)\n'),
      say('10:20:50', '    validation.go:30: [1250.370s] 🔴 FAIL: pod default/web '),
      say('10:20:50', 'is Pending\n'),
      say('10:20:55', '    vmss.go:70: [1255.000s] failed to fetch the serial console\n'),
      { ...say('10:20:56'), Action: 'fail', Elapsed: 1256 },
    ),
  );
  const [{ steps, failures, zoneless }] = run.tests;
  expect(steps[0]).toMatchObject({
    type: 'step',
    text: 'waiting for pod default/web',
    elapsedMs: 887_774,
    at: Date.parse('2026-03-04T10:14:47Z'),
  });
  expect(failures).toMatchObject([
    {
      message: 'pod default/web is Pending',
      elapsedMs: 1_250_370,
      at: Date.parse('2026-03-04T10:20:50Z'),
      stepsBefore: 2,
    },
  ]);
  expect(zoneless).toBe(false);
});

test('CI stamps time a test only if its output was streamed', async () => {
  const stamped = (end) =>
    `2026-03-04T10:00:00.0Z === RUN   TestA\n2026-03-04T${end}.0Z     a_test.go:1: timed out\n2026-03-04T${end}.0Z --- FAIL: TestA (60.00s)\n`;
  expect((await read(stamped('10:01:00'))).tests[0].failures[0].at).toBe(Date.parse('2026-03-04T10:01:00Z'));
  expect((await read(stamped('10:00:00'))).tests[0].failures[0].at).toBeUndefined();
});
