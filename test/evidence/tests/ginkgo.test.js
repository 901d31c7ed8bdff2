import { describe, expect, test } from 'vitest';
import {
  CONSOLE,
  DETAIL,
  escaped,
  FAILURE,
  JSON_REPORT,
  JUNIT,
  junit,
  MESSAGE,
  RULE,
  TIMELINE,
  testcase,
} from './ginkgo-samples.js';
import { counts, eachLine, read, stepUnderWay } from './read.js';

const FAILED_AT = Date.parse('2026-03-04T10:01:00.500Z');
const HOUR = 3_600_000;
const block = (header, name, body = '') =>
  `${RULE}\n${header} [1.000 seconds]\n${name}\n/src/a_test.go:1\n\n${body}\n${RULE}\n`;
const failing = (state, message, node, time) =>
  `  [${state}] ${message}\n  In [${node}] at: /src/a_test.go:2 @ 03/04/26 ${time}`;

describe('one run in each form', () => {
  const github = CONSOLE.replace('Timeline >>', '::group::Timeline')
    .replace('<< Timeline', '::endgroup::')
    .replace('In [It] at: /src/e2e/wait.go:40 @', '::error file=/src/e2e/wait.go,line=40::It');
  const streamed = CONSOLE.replace(
    /(• \[FAILED\].*\n)(.*\n.*\n)\n {2}Timeline >>\n([\s\S]*) {2}<< Timeline\n/,
    (_, header, name, timeline) => name.replace('[It] ', '') + timeline + header + name,
  );
  test.each([
    ['console', CONSOLE],
    ['JUnit', JUNIT],
    ['JUnit with literal newlines', JUNIT.replaceAll('&#xA;', '\n')],
    ['JSON', JSON_REPORT.replaceAll('-08:00', 'Z')],
    ['JSON on one line', JSON.stringify(JSON.parse(JSON_REPORT.replaceAll('-08:00', 'Z')))],
    ['JSON in a Markdown fence', `\`\`\`json\n${JSON_REPORT.replaceAll('-08:00', 'Z')}\n\`\`\`\n`],
    ['stamped JUnit', eachLine(JUNIT.replaceAll('&#xA;', '\n'), (line) => `2026-03-04T10:01:02.1234567Z ${line}`)],
    ['U+00A0 for blanks', CONSOLE.replaceAll(' ', '\u00a0')],
    ['serial -v', streamed],
    ['GitHub mode', github],
    ['Windows', CONSOLE.replaceAll('•', '+').replaceAll('\n', '\r\n')],
    ['colour', CONSOLE.replace(/\[FAILED\]|STEP:|\[It\]/g, '\u001b[38;5;9m$&\u001b[0m')],
    ['Vagrant', eachLine(CONSOLE, (line) => `    default: ${line}`)],
    ['docker compose', eachLine(CONSOLE, (line) => `e2e-1  | ${line}`)],
    ['Jenkins', eachLine(CONSOLE, (line, index) => `10:00:${10 + index}  ${line}`)],
    ['GitLab', eachLine(CONSOLE, (line) => `2026-03-04T10:01:02.123456Z 01O ${line}`)],
    ['a Markdown quote', eachLine(CONSOLE, (line) => `> ${line}`)],
    [
      'GitHub stamps',
      eachLine(CONSOLE, (line, index) => `${index % 7 ? '' : '\uFEFF'}2026-03-04T10:01:02.1234567Z ${line}`),
    ],
    ['gh run view', eachLine(CONSOLE, (line) => `e2e\tRun tests\t2026-03-04T10:01:02.1234567Z ${line}`)],
    [
      'go test -json',
      eachLine(
        CONSOLE,
        (line, index) =>
          `${index ? '' : '{"Action":"run","Test":"TestE2E"}\n'}${JSON.stringify({ Action: 'output', Test: 'TestE2E', Output: `${line}\n` })}`,
      ),
    ],
    ['go test -v', `=== RUN   TestE2E\n${CONSOLE}FAIL\texample.com/e2e\t70.1s\n`],
    [
      "gotestsum's JUnit",
      `<testsuite><testcase classname="example.com/e2e" name="TestE2E"><failure>${escaped(CONSOLE)}</failure></testcase></testsuite>`,
    ],
  ])('%s', async (_, text) => {
    const run = await read(text);
    const [first] = run.tests;
    expect(run).toMatchObject({ counts: counts(2, 1, 1), found: true, warnings: [], suiteFailures: [] });
    expect(first).toMatchObject({
      name: 'Shop [Slow] serves <pages>',
      labels: ['web', 'smoke'],
      suite: 'shop e2e',
      durationMs: 62_000,
      role: 'real',
    });
    expect(first.failures).toMatchObject([
      { message: MESSAGE, phase: 'It', location: '/src/e2e/wait.go:40', at: FAILED_AT },
      { phase: 'AfterEach', stepsBefore: 3 },
    ]);
    expect(first.steps.map(({ type }) => type)).toEqual(['info', 'step', 'step']);
    expect(first.steps[1].at).toBe(Date.parse('2026-03-04T10:00:00.490Z'));
    expect(stepUnderWay(first)).toBe('Waiting for Pod shop/web');
  });
});

describe('merging', () => {
  test('three files are one test, with zoned times and the second failure in full', async () => {
    const run = await read(CONSOLE, JUNIT, JSON_REPORT, CONSOLE);
    expect(run.counts).toEqual(counts(2, 1, 1));
    expect(run.tests[0]).toMatchObject({
      zoneless: false,
      failures: [{ at: FAILED_AT + 8 * HOUR }, { message: 'namespace shop remains' }],
    });
  });

  test("a raw log's stamps give the zone of the JUnit beside it", async () => {
    const { tests } = await read(
      JUNIT,
      eachLine(CONSOLE, (line) => `2026-03-04T04:31:02.1234567Z ${line}`),
    );
    expect(tests[0]).toMatchObject({ zoneless: false, failures: [{ at: FAILED_AT - 5.5 * HOUR }, {}] });
  });

  test('stamps that came minutes late give no zone', async () => {
    const { tests } = await read(eachLine(CONSOLE, (line) => `2026-03-04T10:08:00.0000000Z ${line}`));
    expect(tests[0]).toMatchObject({ zoneless: true, failures: [{ at: FAILED_AT }, {}] });
  });

  test.each([
    ['GitHub masked a word of its name', CONSOLE.replaceAll('Shop', '***').replace('shop e2e', '*** e2e'), JUNIT],
    ['JUnit leaves out its labels', CONSOLE, JUNIT.replace(' [web, smoke]', '')],
    ['a paste repeats it', DETAIL, JUNIT],
    ['a bare message repeats it', MESSAGE, JUNIT],
    [
      '-vv lists its containers',
      CONSOLE.replace(
        'Shop [Slow] [It] serves <pages> [web, smoke]\n',
        'Shop [Slow] [web]\n/src/e2e/shop_test.go:9\n  [It] serves <pages> [smoke]\n  ',
      ),
      JUNIT,
    ],
  ])('a test counts once when %s', async (_, ...texts) => {
    expect((await read(...texts)).counts).toEqual(counts(2, 1, 1));
  });

  const report = (...statuses) => junit(...statuses.map((status, index) => testcase(`[It] spec ${index}`, status)));

  test("shards add up, and do not count each other's specs as skipped", async () => {
    expect((await read(report('passed', 'skipped', 'skipped'), report('skipped', 'failed', 'skipped'))).counts).toEqual(
      counts(1, 1, 1),
    );
    const shard = (passed) =>
      `Running Suite: a - /a\nRan ${passed} of 10 Specs in 1.000 seconds\nSUCCESS! -- ${passed} Passed | 0 Failed | 0 Pending | ${10 - passed} Skipped\n`;
    expect((await read(shard(3), shard(4))).counts).toEqual(counts(7, 0, 3));
  });

  test('a rerun of the failures makes them flakes, but another job that passed excuses nothing', async () => {
    expect((await read(report('passed', 'failed'), report('skipped', 'passed'))).counts).toEqual(counts(1, 0, 0, 1));
    expect((await read(report('passed', 'failed'), report('passed', 'passed'))).counts).toEqual(counts(1, 1));
  });

  test('specs of one name stay apart, and keep a bracket that tells them apart', async () => {
    const text = junit(...['a', 'a', 'b [IPv4]', 'b [IPv6]'].map((name) => testcase(`[It] ${name}`, 'passed')));
    expect((await read(text, text)).tests.map(({ name }) => name)).toEqual(['a', 'a', 'b [IPv4]', 'b [IPv6]']);
  });
});

describe('kinds of failure', () => {
  test('the first real failure comes before earlier cleanup failures and bystanders', async () => {
    const { tests } = await read(
      block(
        '• [INTERRUPTED]',
        '[It] stood by',
        failing('INTERRUPTED', 'Interrupted by Other Ginkgo Process', 'It', '10:00:00'),
      ) +
        block('• [FAILED]', 'A [AfterEach] left a mess', failing('FAILED', 'remains', 'AfterEach', '10:00:01')) +
        block('• [FAILED]', '[It] second', failing('FAILED', 'b', 'It', '10:00:03')) +
        block('• [FAILED]', '[It] first', failing('FAILED', 'a', 'It', '10:00:02')),
    );
    expect(tests.map(({ name, role }) => `${name}: ${role}`)).toEqual([
      'first: real',
      'second: real',
      'A left a mess: cleanup',
      'stood by: bystander',
    ]);
  });

  test("a panic's message has its value", async () => {
    const body = `${failing('PANICKED', 'Test Panicked', 'It', '10:00:00')}\n\n  assignment to entry in nil map\n\n  Full Stack Trace\n    e2e.init.func1()\n    \t/src/a_test.go:2 +0x1`;
    const { tests } = await read(block('• [PANICKED]', '[It] a', body));
    expect(tests[0].failures).toMatchObject([
      {
        state: 'panicked',
        message: 'Test Panicked\nassignment to entry in nil map',
        stack: 'e2e.init.func1()\n\t/src/a_test.go:2 +0x1',
      },
    ]);
  });

  test('a timeout and the wait that it ended are one failure', async () => {
    const followUp =
      'A node timeout occurred and then the following failure was recorded in the timedout node before it exited:\n  Context was cancelled after 5.000s.';
    const body = `  Timeline >>\n  STEP: Waiting @ 03/04/26 09:59:55\n  [TIMEDOUT] in [It] - /src/a_test.go:2 @ 03/04/26 10:00:00\n  [FAILED] in [It] - /src/a_test.go:2 @ 03/04/26 10:00:00.1\n  << Timeline\n\n${failing('TIMEDOUT', 'A node timeout occurred', 'It', '10:00:00')}\n\n${failing('FAILED', followUp, 'It', '10:00:00.1')}`;
    const { tests } = await read(block('• [TIMEDOUT]', '[It] a', body));
    expect(tests[0].failures).toMatchObject([
      { state: 'timedout', message: 'A node timeout occurred\nContext was cancelled after 5.000s.' },
    ]);
  });

  test('a pass on retry is flaked, with the failure that only the timeline holds', async () => {
    const timeline = `${TIMELINE.replace('[FAILED] ', '[FAILED] Failure recorded during attempt 1:\n')}\nAttempt #1 Failed.  Retrying ↺ @ 03/04/26 10:01:03\n`;
    const log = `Running Suite: shop e2e - /src\n${block('↺ [FLAKEY TEST - TOOK 2 ATTEMPTS TO PASS]', 'a')}Ran 2 of 2 Specs in 1.000 seconds\nSUCCESS! -- 2 Passed | 0 Failed | 1 Flaked | 0 Pending | 0 Skipped`;
    const run = await read(log, junit(testcase('[It] a', 'passed', `<system-err>${escaped(timeline)}</system-err>`)));
    expect(run).toMatchObject({ counts: counts(1, 0, 0, 1), passedByLog: true });
    expect(run.tests[0].failures[0].message).toBe(MESSAGE);
  });

  test('a suite node that fails in every process counts once, with the real message', async () => {
    const node = (message) =>
      testcase('[SynchronizedBeforeSuite]', 'failed', `<failure message="${message}"></failure>`);
    const run = await read(
      junit(node('SynchronizedBeforeSuite failed on Ginkgo parallel process #1'), node('kind is missing')),
    );
    expect(run.tests).toMatchObject([
      { name: '[SynchronizedBeforeSuite]', failures: [{ message: 'kind is missing' }] },
    ]);
  });

  test('JUnit without a timeline still has the failure', async () => {
    const { tests } = await read(junit(testcase('[It] a', 'failed', FAILURE)));
    expect(tests[0].failures).toMatchObject([{ message: MESSAGE, at: FAILED_AT }]);
  });

  test('a run printed inside a spec, and a boot log, are only output', async () => {
    const inner = eachLine(`${CONSOLE}[FAILED] Failed to start kubelet.service.`, (line) => `  ${line}`);
    expect((await read(`Running Suite: outer - /a\n${block('•', 'runs conformance', inner)}`)).counts).toEqual(
      counts(1),
    );
    expect((await read('[FAILED] Failed to start kubelet.service.\n')).found).toBe(false);
  });

  test('a panic outside any spec is a failure of the suite, not a pass', async () => {
    const run = await read(
      'Running Suite: a - /a\n•\npanic: boom\n\ngoroutine 7 [running]:\ne2e.watch()\n\t/src/e2e/watch.go:9 +0x1\n',
    );
    expect(run).toMatchObject({
      found: false,
      suiteFailures: [{ failure: { message: 'panic: boom', location: '/src/e2e/watch.go:9' } }],
    });
  });

  test('Ginkgo v1, on the console and in JUnit', async () => {
    const log = `Running Suite: old\n${RULE}\nSTEP: Waiting\n[AfterEach] Shop\nSTEP: Deleting\n\n• Failure [60.000 seconds]\nShop\n/src/a_test.go:1\n  serves [Slow] [It]\n  /src/a_test.go:2\n\n${eachLine(MESSAGE, (line) => `  ${line}`)}\n  /src/wait.go:3\n${RULE}\nRan 2 of 2 Specs in 61.000 seconds\nFAIL! -- 1 Passed | 1 Failed | 0 Pending | 0 Skipped\n`;
    const xml = `<testsuite name="old"><testcase name="Shop starts" classname="old"/><testcase name="Shop serves [Slow]" classname="old"><failure type="Failure">${escaped(`/src/a_test.go:2\n${MESSAGE}\n/src/wait.go:3`)}</failure><system-out>\uFFFD[1mSTEP\uFFFD[0m: Waiting&#xA;</system-out></testcase></testsuite>`;
    for (const texts of [[log], [xml], [log, xml]]) {
      const run = await read(...texts);
      expect(run.counts).toEqual(counts(1, 1));
      expect(run.tests[0]).toMatchObject({
        name: 'Shop serves [Slow]',
        failures: [{ message: MESSAGE, location: '/src/wait.go:3' }],
      });
      expect(stepUnderWay(run.tests[0])).toBe('Waiting');
    }
  });
});

describe('fragments', () => {
  const flat = (text) => text.replace(/^ +/gm, '');

  test.each([
    ['a failure alone', DETAIL, null, MESSAGE],
    ['indentation lost', flat(CONSOLE), 'Shop [Slow] serves <pages>', flat(MESSAGE)],
    ["Prow's page", `shop-e2e: [It] Shop serves\n\n{${MESSAGE}\n failed ${DETAIL}\n}`, 'Shop serves', MESSAGE],
    ["Prow's page, on one line", '{boom failed [FAILED] boom\nIn [It] at: a.go:1 @ 03/04/26 10:00:00\n}', null, 'boom'],
    [
      'a spec killed in its teardown',
      'Shop serves\n/src/a_test.go:1\n  [FAILED] in [It] - /src/a_test.go:2 @ 03/04/26 10:00:00\n',
      'Shop serves',
      'The report gives no message for this failure',
    ],
    ['no location', `[FAILED] ${MESSAGE}`, null, MESSAGE],
    ['only Gomega', `Any idea?\n\n${MESSAGE}\n`, null, MESSAGE],
    [
      'only the summary',
      CONSOLE.slice(CONSOLE.indexOf('Summarizing')),
      'Shop [Slow] serves <pages>',
      'The report gives no message for this failure',
    ],
  ])('%s', async (_, text, name, message) => {
    const run = await read(text);
    expect(run.counts.failed).toBe(1);
    expect(run.tests[0].name).toBe(name);
    expect(run.tests[0].failures[0].message).toBe(message);
  });

  test.each([
    ['SUCCESS! -- 1 Passed | 0 Failed | 1 Pending | 2 Skipped', counts(1, 0, 3)],
    ['[17] shop - 3/4 specs •••S SUCCESS! 1.2s PASS', counts(3, 0, 1)],
  ])('%s gives counts with no test named', async (text, expected) => {
    expect(await read(text)).toMatchObject({ tests: [], counts: expected, found: true, passedByLog: true });
  });

  test('a log with no tests is a job log, and never a pass', async () => {
    const run = await read('2026-03-04T10:00:00.0000000Z \u001b[31mmake: *** [lint] Error 1\u001b[0m\r\n');
    expect(run).toMatchObject({ found: false, passedByLog: undefined });
    expect(run.jobLogs[0].lines).toEqual([{ path: 'file-0', line: 1, quote: 'make: *** [lint] Error 1' }]);
  });
});
