import type { Line } from '../lines.ts';
import { afterRetry, type TestReport } from '../test-report.ts';
import type { TestResult } from '../test-result.ts';
import { GO_FRAME } from './go-output.ts';
import { finish, ginkgoInside, newPackageRun, type PackageRun, print, reportOf } from './go-package.ts';

const SECTION = /^=== (?:Skipped|Failed|Errors)$/;
const ENTRY = /^=== (FAIL|SKIP): (\S*) (\S*)(?: \(re-run (\d+)\))? \((?:(-?[\d.]+)s|\w+)\)$/;
const DONE = /^DONE (?:(\d+) runs, )?(\d+) tests?(?:, (\d+) skipped)?(?:, (\d+) failures?)?(, \d+ errors?)? in /;

/** gotestsum's closing summaries, and the lines outside them. */
export function readGotestsum(lines: Line[]): { reports: TestReport[]; rest: Line[] } {
  const reports: TestReport[] = [];
  const rest: Line[] = [];
  let section: Line[] | undefined;
  let last: TestReport[] = [];
  for (const line of lines) {
    const done = DONE.exec(line.text);
    if (SECTION.test(line.text) || ENTRY.test(line.text)) section ??= [];
    if (!done) {
      (section ?? rest).push(line);
      continue;
    }
    // Each rerun prints the totals so far, which replace those before.
    if (!done[1]) reports.push(...last);
    last = summarised(section ?? [], done);
    section = undefined;
  }
  return { reports: [...reports, ...last, ...(section ? summarised(section) : [])], rest };
}

function summarised(section: Line[], done?: RegExpExecArray): TestReport[] {
  const runs = runsOf(section);
  const [, rounds = '1', total = '0', skipped = '0', failures = '0', errors] = done ?? [];
  const suites = runs.flatMap(({ run }) => ginkgoInside(run.attempts));
  const read = runs.map(({ run, round }) => ({ round, ...reportOf(run) }));
  const tests = new Map<string, { test: TestResult; round: number }>();
  for (const { round, tests: listed } of read) {
    for (const test of listed) {
      const key = `${test.suite} ${test.name}`;
      const earlier = tests.get(key)?.test;
      tests.set(key, { test: earlier ? afterRetry(earlier, test) : test, round });
    }
  }
  // Only failures are listed, so a test that is missing from the last round passed in it or before.
  const settled = [...tests.values()].map(
    ({ test, round }): TestResult =>
      test.status === 'failed' && round + 1 < Number(rounds) ? { ...test, status: 'flaked' } : test,
  );
  const suiteFailures = read.flatMap((report) => report.suiteFailures ?? []);
  const report: TestReport = { tests: settled, suiteFailures, wrappers: read.flatMap(({ wrappers = [] }) => wrappers) };
  if (done) {
    const flaked = settled.filter(({ status }) => status === 'flaked').length;
    const failed = settled.filter(({ status }) => status === 'failed').length;
    const passed = Number(total) - Number(skipped) - (Number(failures) - suiteFailures.length) - flaked;
    report.summaries = [
      { runner: 'go', counts: { passed, failed, flaked, skipped: Number(skipped) }, text: done.input },
    ];
    report.verdicts = [!errors && (Number(failures) === 0 || (flaked > 0 && failed === 0))];
  }
  return [...suites, report];
}

function runsOf(section: Line[]): { run: PackageRun; round: number }[] {
  const runs: { run: PackageRun; round: number }[] = [];
  let run: PackageRun | undefined;
  for (const line of section) {
    const entry = ENTRY.exec(line.text);
    if (entry) {
      const [, word = '', suite, name, round = '0', seconds] = entry;
      run = {
        ...newPackageRun(suite === '.' ? undefined : suite || undefined),
        passed: word === 'FAIL' ? false : undefined,
      };
      if (name) finish(run, name, word, seconds ? Number(seconds) : undefined).heading = line;
      runs.push({ run, round: Number(round) });
    } else if (SECTION.test(line.text)) run = undefined;
    else if (run && !GO_FRAME.test(line.text)) print(run, line, run.attempts[0]);
  }
  return runs;
}
