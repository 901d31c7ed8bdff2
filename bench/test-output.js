// `explain` on constructed test output of each format, in which one test in fifty fails.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONSOLE, escaped, junit, RULE, TIMELINE, testcase } from '../test/evidence/tests/ginkgo-samples.js';
import { atTwoSizes } from './growth.js';
import { scratchFolder } from './measure.js';

const fails = (index) => index % 50 === 0;
const times = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');
const goTest = (index) => [
  `=== RUN   TestN${index}`,
  ...Array(20).fill('    a_test.go:1: waiting for Pod shop/web'),
  `--- ${fails(index) ? 'FAIL' : 'PASS'}: TestN${index} (0.10s)`,
];
const event = (index, Action, Output) =>
  `${JSON.stringify({ Time: '2026-03-04T10:00:00.1Z', Action, Package: 'p', Test: `TestN${index}`, Output })}\n`;
const FAILED_SPEC = CONSOLE.slice(CONSOLE.indexOf('• [FAILED]'), CONSOLE.indexOf('Summarizing'));
const STEPS = 'STEP: Waiting for Pod shop/web @ 03/04/26 10:00:00.49\n'.repeat(20);
const PASSED_SPEC = `Shop serves <pages>\n/src/e2e/shop_test.go:20\n${STEPS}• [2.000 seconds]\n${RULE}\n`;
const spec = (index) => (fails(index) ? FAILED_SPEC : PASSED_SPEC).replace('serves', `serves ${index}`);
const specAsXml = (index) =>
  testcase(
    `[It] ${index}`,
    fails(index) ? 'failed' : 'passed',
    `<system-err>${escaped(fails(index) ? TIMELINE : STEPS)}</system-err>`,
  );

const INPUTS = {
  'Ginkgo console': (count) => times(count, spec),
  'Ginkgo JUnit': (count) => junit(times(count, specAsXml)),
  'go test -v': (count) => times(count, (index) => `${goTest(index).join('\n')}\n`),
  'go test -json': (count) =>
    times(
      count,
      (index) =>
        event(index, 'run') +
        goTest(index)
          .map((line) => event(index, 'output', `${line}\n`))
          .join('') +
        event(index, fails(index) ? 'fail' : 'pass'),
    ),
};

const linesOf = {
  name: 'splitting its lines',
  command: (file) => [process.execPath, '-e', "fs.readFileSync(process.argv[1], 'utf8').split('\\n')", file],
};

for (const [name, write] of Object.entries(INPUTS)) {
  const make = (count) => {
    const file = join(scratchFolder(), 'output');
    writeFileSync(file, write(count));
    return file;
  };
  const answers = ({ tests }) => tests.failed > 0 && tests.passed === 49 * tests.failed;
  atTwoSizes(`20,000 tests as ${name}`, make, 20_000, { answers, against: linesOf });
}
