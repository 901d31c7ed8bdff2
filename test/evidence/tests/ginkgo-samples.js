// Constructed from the source of Ginkgo's reporters: one run, as the console, JUnit and JSON show it.
export const RULE = '-'.repeat(30);

export const MESSAGE = `Timed out after 60.001s.
Pod shop/web is not Ready
Expected
    <bool>: false
to be true`;

const indented = (text) => text.replace(/^(?=.)/gm, '  ');

export const DETAIL = `[FAILED] ${MESSAGE}
In [It] at: /src/e2e/wait.go:40 @ 03/04/26 10:01:00.5`;

export const CONSOLE = `Running Suite: shop e2e - /src/e2e
==================================
Random Seed: 1

Will run 3 of 4 specs
•S•
${RULE}
• [FAILED] [62.000 seconds]
Shop [Slow] [It] serves <pages> [web, smoke]
/src/e2e/shop_test.go:20

  Timeline >>
  INFO: Créating namespace shop
  STEP: Waiting for Pod shop/web @ 03/04/26 10:00:00.49
  [FAILED] in [It] - /src/e2e/wait.go:40 @ 03/04/26 10:01:00.5
  STEP: Deleting namespace shop @ 03/04/26 10:01:01
  [FAILED] in [AfterEach] - /src/e2e/shop_test.go:12 @ 03/04/26 10:01:02
  << Timeline

${indented(DETAIL)}

  There were additional failures detected.  To view them in detail run ginkgo -vv
${RULE}

Summarizing 1 Failure:
  [FAIL] Shop [Slow] [It] serves <pages> [web, smoke]
  /src/e2e/wait.go:40

Ran 3 of 4 Specs in 70.000 seconds
FAIL! -- 2 Passed | 1 Failed | 0 Pending | 1 Skipped
--- FAIL: TestE2E (70.01s)
FAIL
`;

export const TIMELINE = `> Enter [It] serves <pages> - /src/e2e/shop_test.go:20 @ 03/04/26 10:00:00
INFO: Créating namespace shop
STEP: Waiting for Pod shop/web - /src/e2e/shop_test.go:21 @ 03/04/26 10:00:00.49
${DETAIL}
< Exit [It] serves <pages> - /src/e2e/shop_test.go:20 @ 03/04/26 10:01:00.5 (1m0.5s)
> Enter [AfterEach] Shop [Slow] - /src/e2e/shop_test.go:10 @ 03/04/26 10:01:01
STEP: Deleting namespace shop - /src/e2e/shop_test.go:11 @ 03/04/26 10:01:01
[FAILED] namespace shop remains
In [AfterEach] at: /src/e2e/shop_test.go:12 @ 03/04/26 10:01:02
`;

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', '\n': '&#xA;' };
export const escaped = (text) => text.replace(/[&<>"\n]/g, (sign) => ENTITIES[sign]);

export const testcase = (name, status, inside = '') =>
  `<testcase name="${escaped(name)}" classname="shop e2e" status="${status}" time="62">${inside}</testcase>`;

export const junit = (...cases) => `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="shop e2e">
${cases.join('\n')}
</testsuite></testsuites>`;

export const FAILURE = `<failure message="${escaped(MESSAGE)}" type="failed">${escaped(DETAIL)}</failure>`;

export const JUNIT = junit(
  testcase('[SynchronizedBeforeSuite]', 'passed'),
  testcase('[It] Shop [Slow] starts', 'passed'),
  testcase('[It] Shop [Slow] stops', 'passed'),
  testcase('[It] Shop [Slow] scales', 'skipped', '<skipped message="skipped"></skipped>'),
  testcase(
    '[It] Shop [Slow] serves <pages> [web, smoke]',
    'failed',
    `${FAILURE}\n<system-err>${escaped(TIMELINE)}</system-err>`,
  ),
);

const written = 'INFO: Créating namespace shop\n';
const moment = (Order, time) => ({ Order, Offset: Buffer.byteLength(written), Time: `2026-03-04T${time}-08:00` });
const spec = (LeafNodeText, State, more) => ({
  ContainerHierarchyTexts: ['Shop [Slow]'],
  ContainerHierarchyLabels: [null],
  LeafNodeType: 'It',
  LeafNodeText,
  State,
  ...more,
});

export const JSON_REPORT = JSON.stringify(
  [
    {
      SuitePath: '/src/e2e',
      SuiteDescription: 'shop e2e',
      SuiteSucceeded: false,
      StartTime: '2026-03-04T09:59:55-08:00',
      SpecReports: [
        { LeafNodeType: 'BeforeSuite', ContainerHierarchyTexts: null, State: 'passed' },
        spec('starts', 'passed'),
        spec('stops', 'passed'),
        spec('scales', 'skipped', { StartTime: '0001-01-01T00:00:00Z' }),
        spec('serves <pages>', 'failed', {
          LeafNodeLabels: ['web', 'smoke'],
          StartTime: '2026-03-04T10:00:00-08:00',
          RunTime: 62e9,
          CapturedGinkgoWriterOutput: written,
          Failure: {
            Message: MESSAGE,
            Location: { FileName: '/src/e2e/wait.go', LineNumber: 40 },
            FailureNodeType: 'It',
            TimelineLocation: moment(3, '10:01:00.5'),
          },
          AdditionalFailures: [
            {
              State: 'failed',
              Failure: {
                Message: 'namespace shop remains',
                FailureNodeType: 'AfterEach',
                TimelineLocation: moment(5, '10:01:02'),
              },
            },
          ],
          SpecEvents: [
            { SpecEventType: 'By', Message: 'Waiting for Pod shop/web', TimelineLocation: moment(2, '10:00:00.49') },
            { SpecEventType: 'By', Message: 'Deleting namespace shop', TimelineLocation: moment(4, '10:01:01') },
          ],
        }),
      ],
    },
  ],
  null,
  2,
);
