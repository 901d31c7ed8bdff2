import { indentOf, type Line } from '../lines.ts';
import type { TestReport } from '../test-report.ts';
import { type Attempt, begin, finish, newPackageRun, type PackageRun, print, reportOf, survive } from './go-package.ts';

const TURN = /^\s*=== (RUN|PAUSE|CONT|NAME)(?: +(\S+))?$/;
// A test that prints no newline leaves its last words in front of this.
const RESULT = /--- (PASS|FAIL|SKIP): (\S+)(?: \((-?[\d.]+)(?:s| seconds)\))?$/;
const PACKAGE = /^\s*(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s\b|\(cached\)|\[(?:build|setup) failed\])/;
const GINKGO = /^ {0,4}(?:Running Suite: |Ran \d+ of \d+ Specs)/;
const BUILD_HEADING = /^# (\S+)(?: \[(\S+)\.test\])?$/;

/** The text of `go test`, with or without `-v`: a report for each run of each package. */
export function readGoText(lines: Line[]): TestReport[] {
  const runs: PackageRun[] = [];
  const compiled = compilerOutput(lines);
  let run = newPackageRun();
  let owner: Attempt | undefined;
  /** The tests whose `--- FAIL:` lines enclose this one, outermost first. */
  let ended: { attempt: Attempt; indent: number }[] = [];
  let ginkgoRan = false;
  let ginkgoIndent = 0;

  for (const line of lines) {
    const { text } = line;
    // Ginkgo indents what its specs print, which may be another run's results.
    if (run.inGinkgo && indentOf(text) > ginkgoIndent) {
      print(run, line, owner);
      continue;
    }
    const turn = TURN.exec(text);
    const result = text.includes('--- ') ? resultOf(text, owner?.heading ?? ended[0]?.attempt.heading) : null;
    const closing = PACKAGE.exec(text);
    // A test binary run by hand ends with a bare PASS or FAIL, and no line that names its package.
    if ((turn || result) && run.passed !== undefined) {
      runs.push(run);
      run = newPackageRun();
    }
    if (turn) {
      ginkgoRan = false;
      const [, word, name = ''] = turn;
      survive(run);
      owner = word === 'RUN' && name ? begin(run, name, line) : run.latest.get(name);
      if (owner && word !== 'NAME') owner.paused = word === 'PAUSE';
      if (owner && word === 'CONT') owner.startedAt = line.at;
      ended = [];
    } else if (result) {
      const [, word = '', name = '', seconds] = result;
      survive(run);
      const attempt = finish(run, name, word, seconds ? Number(seconds) : undefined);
      const race = run.loose.findIndex((one) => one.text === 'WARNING: DATA RACE');
      if (race >= 0 && word === 'FAIL') attempt.output = run.loose.slice(race).concat(attempt.output);
      Object.assign(attempt, { heading: line, wrapsGinkgo: attempt.wrapsGinkgo || ginkgoRan });
      forgetLateStart(attempt, line);
      ended = [...ended.filter(({ indent }) => indent < indentOf(text)), { attempt, indent: indentOf(text) }];
      owner = undefined;
      run.loose = [];
      ginkgoRan = false;
    } else if (closing) {
      const [, word, name = ''] = closing;
      run.name = name;
      run.passed = text.includes('[no tests to run]') && run.attempts.length === 0 ? undefined : word === 'ok';
      run.loose = [...(text.endsWith('failed]') ? (compiled.get(name) ?? []) : run.loose), line];
      runs.push(run);
      run = newPackageRun();
      owner = undefined;
      ended = [];
      ginkgoRan = false;
    } else if (!owner && /^(?:PASS|FAIL|Ginkgo ran .*)$/.test(text)) {
      if (run.attempts.length > 0 && !run.crash && text.length === 4) run.passed ??= text === 'PASS';
      ended = [];
      ginkgoRan = false;
    } else {
      if (GINKGO.test(text)) {
        survive(run);
        run.inGinkgo = text.includes('Running');
        ginkgoIndent = indentOf(text);
        if (owner) owner.wrapsGinkgo = true;
        else ginkgoRan = true;
      }

      print(run, line, owner ?? speakerOf(text, ended));
    }
  }
  return [...runs, run].map(reportOf);
}

/** A test may log another run's results. Go itself indents only those of subtests. */
function resultOf(text: string, enclosing: Line | undefined): RegExpExecArray | null {
  const result = /\.go:\d+: /.test(text) ? null : RESULT.exec(text);
  const isIndented = enclosing !== undefined && indentOf(text) > indentOf(enclosing.text);
  return isIndented && !result?.[2]?.includes('/') ? null : result;
}

/** Without `-v` a test's lines follow its result, further indented. So does a panic, and a paste, unindented. */
function speakerOf(text: string, ended: { attempt: Attempt; indent: number }[]): Attempt | undefined {
  const last = ended.at(-1)?.attempt;
  const enclosing = ended.findLast(({ indent }) => indent < indentOf(text))?.attempt;
  const isPasted = /^[\w-]+\.go:\d+:/.test(last?.output[0]?.text ?? text);
  return enclosing ?? (isPasted || text === '' || text.startsWith('panic: ') ? last : undefined);
}

/** `go test` holds a package's output back until it ends, and then the CI's stamps say nothing of the test. */
function forgetLateStart(attempt: Attempt, end: Line): void {
  const { startedAt, durationMs = 0 } = attempt;
  if (end.at === undefined || (startedAt !== undefined && end.at - startedAt >= durationMs - 1000)) return;
  attempt.startedAt = undefined;
}

/** Compiler errors come under `# package`, long before that package's `[build failed]`. */
function compilerOutput(lines: Line[]): Map<string, Line[]> {
  const byPackage = new Map<string, Line[]>();
  let errors: Line[] | undefined;
  for (const line of lines) {
    const heading = BUILD_HEADING.exec(line.text);
    if (heading) {
      errors = [];
      byPackage.set(heading[2] ?? heading[1] ?? '', errors);
    } else if (errors && /^(?:\t|\S+\.go:\d+)/.test(line.text)) errors.push(line);
    else errors = undefined;
  }
  return byPackage;
}
