import { readGinkgoConsole } from '../ginkgo/console.ts';
import { countedSpecs } from '../ginkgo/spec.ts';
import { afterRetry, hasFailed, type TestReport } from '../test-report.ts';
import type { TestResult } from '../test-result.ts';
import { readTestCase, type Suite, streamOf, type TestCase } from './testcase.ts';
import { attributesOf, scanXml, type XmlElement } from './xml.ts';

/** What tools list as a test although it is a build, a `TestMain` or a stage of kubetest. */
const NO_TEST = /^(?:TestMain|Failure|\[(?:build|setup) failed\]|\[no test files\])$/;
const KUBETEST = /^(?:kubetest2|e2e\.go)$/;

/** A JUnit file, whichever runner wrote it: its own report, then those of Ginkgo suites printed inside it. */
export function readJUnit(path: string, text: string): TestReport[] {
  const roots = scanXml(text).children;
  if (!roots.some(({ name }) => /^test(?:suites?|case)$/.test(name))) {
    const root = roots[0]
      ? `its root element is <${roots[0].name}>, not <testsuites> or <testsuite>`
      : 'it has no elements';
    return [{ tests: [], problem: `Not a JUnit report: ${root}.` }];
  }
  const cases: TestCase[] = [];
  const verdicts: boolean[] = [];
  const pending = roots.map((element) => ({ element, suite: { ginkgo: false, streams: [] } as Suite })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { element } = next;
    if (element.name === 'testcase') {
      // With its end missing, a test that shows no failure may still have had one.
      const read = readTestCase(path, element, next.suite);
      if (element.closed || hasFailed(read.test)) cases.push(read);
    } else if (element.name.startsWith('testsuite')) {
      const succeeded = propertyOf(element, 'SuiteSucceeded');
      if (succeeded) verdicts.push(succeeded === 'true');
      const isLone = element.children.filter(({ name }) => name === 'testcase').length === 1;
      const streams = isLone ? streamOf(path, element, 'out').concat(streamOf(path, element, 'err')) : [];
      const suite = { name: attributesOf(element).name || next.suite.name, ginkgo: succeeded !== undefined, streams };
      for (const child of element.children.toReversed()) pending.push({ element: child, suite });
    }
  }

  const wrappers = new Set(
    cases.filter(
      ({ dialect, printed }) => dialect === 'go' && printed.some(({ text }) => text.startsWith('Running Suite: ')),
    ),
  );
  const stages = new Set(cases.filter(isStage));
  const report: TestReport = {
    tests: countedSpecs(withRetriesJoined(cases.filter((one) => !wrappers.has(one) && !stages.has(one)))),
    wrappers: [...wrappers].map(({ test }) => ({ name: test.name ?? '', suite: test.suite })),
    suiteFailures: [...stages].flatMap(({ test }) =>
      test.failures.slice(0, 1).map((failure) => ({ suite: test.suite, failure })),
    ),
    verdicts,
    problem: problemOf(roots, cases.length),
  };
  return [report, ...[...wrappers].flatMap(({ printed }) => readGinkgoConsole(printed))];
}

function isStage({ test }: TestCase): boolean {
  return NO_TEST.test(test.name ?? '') || KUBETEST.test(test.suite ?? '');
}

function propertyOf({ children }: XmlElement, wanted: string): string | undefined {
  const properties = children.find(({ name }) => name === 'properties')?.children ?? [];
  const found = properties.find(({ tag }) => tag.raw.includes(`"${wanted}"`));
  return found && attributesOf(found).value;
}

/**
 * A name that comes again after a failure is a retry. After a pass it is another test of the same name, except in Go,
 * where names are unique. Ginkgo v2 keeps its retries inside one element.
 */
function withRetriesJoined(cases: TestCase[]): TestResult[] {
  const tests: TestResult[] = [];
  const positions = new Map<string, number>();
  for (const { test, dialect } of cases) {
    const key = `${test.suite}\n${test.name}`;
    const position = dialect === 'ginkgo' || test.name === null ? undefined : positions.get(key);
    const earlier = position === undefined ? undefined : tests[position];
    if (position !== undefined && earlier && (dialect === 'go' || earlier.status === 'failed')) {
      tests[position] = afterRetry(earlier, test);
    } else positions.set(key, tests.push(test) - 1);
  }
  return tests;
}

function problemOf(roots: XmlElement[], read: number): string | undefined {
  if (roots.some(({ closed }) => !closed)) {
    return `The JUnit report is cut short: it ends before its closing tag. Test cases read: ${read}.`;
  }
  const suites = roots.flatMap((root) => [root, ...root.children]);
  const declared = suites.map((suite) => Number(attributesOf(suite).tests)).find((count) => count > 0);
  return read === 0 && declared ? `The JUnit report declares ${declared} tests but lists none.` : undefined;
}
