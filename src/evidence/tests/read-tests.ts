import { readJobLog } from '../../formats/ci/job-log.ts';
import type { Citation } from '../../formats/citation.ts';
import { readBareFailure } from '../../formats/tests/bare-failure.ts';
import { readGinkgoConsole } from '../../formats/tests/ginkgo/console.ts';
import { readGinkgoJson } from '../../formats/tests/ginkgo/json.ts';
import { isGoEvent, readGoJson } from '../../formats/tests/go/go-json.ts';
import { readGoText } from '../../formats/tests/go/go-text.ts';
import { readGotestsum } from '../../formats/tests/go/gotestsum.ts';
import { readJUnit } from '../../formats/tests/junit/junit.ts';
import { hasTooManyLines, TOO_MANY_LINES } from '../../formats/tests/line-limit.ts';
import { cite, type Line, withoutColour } from '../../formats/tests/lines.ts';
import { type Counts, hasFailed, type SuiteFailure, type TestReport } from '../../formats/tests/test-report.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';
import type { FolderOf, Results } from '../job-folders.ts';
import { countTests } from './counts.ts';
import { executionsOf } from './executions.ts';
import { type FileReport, fullName, mergeTests } from './merge.ts';
import { RUNNER_OUTPUT, type TestFormat, unwrapped } from './recognise.ts';
import { withRoles } from './roles.ts';

export type JobLog = { path: string; readonly lines: Citation[] };

export type TestRun = {
  /** The first real failure first, then cleanup failures, bystanders, flakes, Go parents and the rest. */
  tests: TestResult[];
  /** The failed and flaked ones to explain, in that order. One that failed in several jobs is there for each. */
  failed: TestResult[];
  folderOf: FolderOf;
  /** Includes tests that a runner counted without naming them. */
  counts: Counts;
  /** Whether there was any test result at all. */
  found: boolean;
  /** Failures outside every test, such as a package that did not build. They are not counted. */
  suiteFailures: SuiteFailure[];
  /** Console logs without colour and CI prefixes. Their lines are made on first use. */
  jobLogs: JobLog[];
  /** The runners' own verdict, where they gave one. */
  passedByLog?: boolean;
};

type TextFile = { path: string; text: string };
type Warn = (path: string, message: string) => void;

/** The formats that spell a test's name most exactly come first. */
const FORMATS: TestFormat[] = ['ginkgo-json', 'xml', 'console'];

/** The tests of one run. Files are recognised by content, and a test in several of them counts once. */
export async function readTests(
  files: TextFile[],
  warn: Warn,
  findJobs?: (results: Results) => FolderOf,
): Promise<TestRun> {
  const jobLogs: JobLog[] = [];
  const reports = files
    .flatMap(({ path, text: saved }): FileReport[] => {
      if (hasTooManyLines(saved)) {
        warn(path, TOO_MANY_LINES);
        return [];
      }
      const { text, format } = unwrapped(saved);
      const read = readFile({ path, text }, format, jobLogs);
      for (const problem of new Set(read.map((report) => report.problem))) if (problem) warn(path, problem);
      return read.map((report) => ({ ...report, path, format }));
    })
    .sort((a, b) => FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format));
  applyZones(reports);
  const merged = mergeTests(reports);
  const failing = [...merged].filter(([test]) => hasFailed(test));
  const results = {
    paths: reports.filter(({ tests }) => tests.length > 0).map(({ path }) => path),
    failures: failing.map(([, seen]) => seen.filter(({ test }) => hasFailed(test)).map(({ report }) => report.path)),
  };
  const folderOf = findJobs?.(results) ?? ((): undefined => undefined);
  const failed = failing.flatMap(([test, seen]) => {
    const executions = executionsOf(test, seen, folderOf);
    // A pass in one job is no retry of a failure in another.
    if (executions.some(({ status }) => status === 'failed')) test.status = 'failed';
    return executions;
  });
  const tests = withRoles([...merged.keys()]);
  const counts = countTests(
    tests,
    reports.flatMap(({ summaries = [] }) => summaries),
  );
  makeReadable([...new Set([...tests, ...failed])]);

  const verdicts = reports.flatMap((report) => report.verdicts ?? []);
  const failures = reports.flatMap((report) => report.suiteFailures ?? []);
  const suiteFailures = [...new Map(failures.map((one) => [one.failure.message, one])).values()];
  const recovered = counts.flaked > 0 && counts.failed === 0 && suiteFailures.length === 0;
  return {
    tests,
    failed: withRoles(failed).filter(({ failedThroughSubtest }) => !failedThroughSubtest),
    folderOf,
    counts,
    found: Object.values(counts).some((count) => count > 0) || verdicts.includes(true),
    suiteFailures,
    jobLogs,
    passedByLog: verdicts.length > 0 ? recovered || !verdicts.includes(false) : undefined,
  };
}

function readFile({ path, text }: TextFile, format: TestFormat, jobLogs: JobLog[]): TestReport[] {
  if (text.trim() === '') return [{ tests: [], problem: 'The file is empty.' }];
  if (format === 'xml') return readJUnit(path, text);
  if (format === 'ginkgo-json') {
    try {
      return readGinkgoJson(path, text);
    } catch {
      return [{ tests: [], problem: 'The Ginkgo JSON report is cut short or malformed.' }];
    }
  }
  if (!RUNNER_OUTPUT.test(text) && !RUNNER_OUTPUT.test(withoutColour(text))) {
    jobLogs.push(jobLog(path, () => readJobLog(path, text)));
    return [];
  }
  const lines = readJobLog(path, text);
  const events = lines.some((line) => isGoEvent(line.text)) ? readGoJson(lines) : undefined;
  jobLogs.push(jobLog(path, () => events?.printed ?? lines));
  const reports = [
    ...(events?.reports ?? []),
    ...readConsole(events ? lines.filter((line) => !isGoEvent(line.text)) : lines),
  ];
  const isEmpty = reports.every(
    ({ tests, summaries, verdicts }) => !tests.length && !summaries?.length && !verdicts?.length,
  );
  if (isEmpty && !events && /"Action": ?"run"/.test(text)) {
    return [{ tests: [], problem: 'The go test events are not one to a line, as go test -json writes them.' }];
  }
  return isEmpty ? [...reports, ...readBareFailure(lines)] : reports;
}

function readConsole(lines: Line[]): TestReport[] {
  const { reports, rest } = readGotestsum(lines);
  return [...readGinkgoConsole(rest), ...readGoText(rest), ...reports];
}

function jobLog(path: string, read: () => Line[]): JobLog {
  let lines: Citation[] | undefined;
  return {
    path,
    get lines(): Citation[] {
      lines ??= read().map(cite);
      return lines;
    },
  };
}

/** One file that shows the runner's zone settles it for the others, unless two of them disagree. */
function applyZones(reports: TestReport[]): void {
  const offsets = new Set(reports.flatMap(({ utcOffsetMs }) => utcOffsetMs ?? []));
  const [shared] = offsets.size === 1 ? offsets : [];
  for (const { tests, utcOffsetMs = shared } of reports) {
    if (utcOffsetMs === undefined) continue;
    for (const test of tests.filter(({ zoneless }) => zoneless)) {
      test.zoneless = false;
      if (test.startedAt !== undefined) test.startedAt -= utcOffsetMs;
      for (const event of [...test.steps, ...test.failures]) if (event.at !== undefined) event.at -= utcOffsetMs;
    }
  }
}

function makeReadable(tests: TestResult[]): void {
  const spelled = new Map<string, string>();
  const ambiguous = new Set<string>();
  for (const test of tests) {
    const key = `${test.suite} ${test.name}`;
    if ((spelled.get(key) ?? fullName(test)) !== fullName(test)) ambiguous.add(key);
    spelled.set(key, fullName(test));
    for (const failure of test.failures) failure.message ||= 'The report gives no message for this failure';
  }
  // Where only the last bracket tells two specs apart, as `[IPv4]` and `[IPv6]` may, it is part of their names.
  for (const test of tests) {
    if (ambiguous.has(`${test.suite} ${test.name}`)) Object.assign(test, { name: fullName(test), labels: [] });
  }
}
