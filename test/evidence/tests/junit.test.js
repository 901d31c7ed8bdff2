import { expect, test } from 'vitest';
import { JSON_REPORT, JUNIT } from './ginkgo-samples.js';
import { counts, read } from './read.js';

const suite = (inside) => `<testsuite name="s">\n${inside}\n</testsuite>`;

test.each([
  ['nested suites', '<testsuite name="in"><testcase name="a"/></testsuite><testcase name="a"/>', counts(2)],
  [
    'a Surefire retry',
    '<testcase name="a"><flakyFailure message="x"><stackTrace>y</stackTrace></flakyFailure></testcase>',
    counts(0, 0, 0, 1),
  ],
  ['failed reruns', '<testcase name="a"><failure/><rerunFailure/></testcase>', counts(0, 1)],
  ['a retry as another case', '<testcase name="a"><error/></testcase><testcase name="a"/>', counts(0, 0, 0, 1)],
  ['two tests of one name', '<testcase name="a"/><testcase name="a"><failure/></testcase>', counts(1, 1)],
  ['a disabled test', "<testcase name='a' status='disabled'/>", counts(0, 0, 1)],
  ['a skip that also failed', '<testcase name="a"><skipped/><failure/></testcase>', counts(0, 1)],
  [
    'markup in comments and CDATA',
    '<!-- <testcase/> --><testcase name="a > b"><system-out><![CDATA[<failure/>]]></system-out></testcase>',
    counts(1),
  ],
  [
    'what XML forbids',
    '<testcase name="a"><failure>\u0000\u001b[31m&#x1b;[0m 1 < 2 & <nil></failure></testcase><testcase name="b"/>',
    counts(1, 1),
  ],
  [
    "kubetest's stages",
    '<testcase name="Up" classname="kubetest2"/><testcase name="Test" classname="kubetest2"><failure>exit 1</failure></testcase>',
    counts(0),
  ],
])('%s', async (_, inside, expected) => {
  expect(await read(suite(inside))).toMatchObject({ counts: expected, warnings: [] });
});

test('each line of a message is cited where it stands', async () => {
  const { tests } = await read(
    suite(
      '<testcase name="a"><failure type="t"\n message="one&#10;two\nthree \\&quot;name\\&quot; &amp;lt;"/></testcase>',
    ),
  );
  expect(tests[0].failures[0].message).toBe('one\ntwo\nthree \\"name\\" &lt;');
  expect(tests[0].failures[0].lines.map(({ line }) => line)).toEqual([3, 3, 4]);
});

test('a vague message gives way to the body, without its stack', async () => {
  const { tests } = await read(
    suite('<testcase name="a"><failure message="Failed">Error: no Pod\n    at wait (a.js:1:2)</failure></testcase>'),
  );
  expect(tests[0].failures[0].message).toBe('Error: no Pod');
});

test('a file cut short gives what was read, and a warning', async () => {
  const run = await read(JUNIT.slice(0, JUNIT.indexOf('Exit [It]')));
  expect(run.counts).toEqual(counts(2, 1, 1));
  expect(run.warnings).toEqual([expect.stringContaining('file-0: The JUnit report is cut short')]);
  expect((await read('<testsuite><testcase name="a"><system-out>so far')).found).toBe(false);
});

test.each([
  ['', 'The file is empty'],
  ['[\n{\n"Action": "run"\n}\n]', 'not one to a line'],
  ['<?xml version="1.0"?><project/>', 'root element is <project>'],
  ['<testsuite tests="6"></testsuite>', 'declares 6 tests but lists none'],
  [JSON_REPORT.slice(0, 300), 'Ginkgo JSON report is cut short'],
])('bad input %# is named, and the rest is still read', async (text, cause) => {
  expect(await read(text, JUNIT)).toMatchObject({
    counts: counts(2, 1, 1),
    warnings: [expect.stringContaining(cause)],
  });
});
