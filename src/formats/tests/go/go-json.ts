import { cite, embeddedLine, type Line } from '../lines.ts';
import type { TestReport } from '../test-report.ts';
import { GO_FRAME } from './go-output.ts';
import { begin, finish, ginkgoInside, newPackageRun, type PackageRun, print, reportOf, survive } from './go-package.ts';

type GoEvent = {
  Time?: string;
  Action?: string;
  Package?: string;
  Test?: string;
  Elapsed?: number;
  Output?: string;
  ImportPath?: string;
  FailedBuild?: string;
};

export function isGoEvent(text: string): boolean {
  return (
    /^(?:\{|\*{3})/.test(text) &&
    /"Action": ?"(?:start|run|pause|cont|pass|fail|skip|bench|output|attr|build-\w+)"/.test(text)
  );
}

/** `go test -json`: a report for each run of each package, and the log as it would read without `-json`. */
export function readGoJson(lines: Line[]): { reports: TestReport[]; printed: Line[] } {
  const runs: PackageRun[] = [];
  const open = new Map<string | undefined, PackageRun>();
  const built = new Map<string, Line[]>();
  const unended = new Map<string, Line>();
  const printed: Line[] = [];
  let broken = 0;

  for (const source of lines) {
    const event = isGoEvent(source.text) ? parsed(source.text) : undefined;
    if (!event) {
      if (/^\{"(?:Time|Action)"/.test(source.text)) broken ||= source.line;
      printed.push(source);
      continue;
    }
    const { Action = '', Package, Test, Output, ImportPath } = event;
    const at = Date.parse(event.Time ?? '') || undefined;
    const said = typeof Output === 'string' ? wholeLines(Output, { ...source, at }, unended, `${Package} ${Test}`) : [];
    for (const line of said) printed.push(line);
    if (ImportPath) {
      built.set(ImportPath, built.get(ImportPath) ?? []);
      built.get(ImportPath)?.push(...said);
      continue;
    }
    const run = open.get(Package) ?? newPackageRun(Package);
    if (!open.has(Package)) runs.push(run);
    open.set(Package, run);
    const attempt = typeof Test === 'string' ? run.latest.get(Test) : undefined;
    for (const line of said) {
      if (!GO_FRAME.test(line.text) || !line.text.includes(Test ?? '')) print(run, line, attempt);
      else {
        survive(run);
        if (attempt) attempt.heading = line;
      }
    }
    const ends = Action === 'pass' || Action === 'fail' || Action === 'skip';
    if (typeof Test === 'string') {
      const heading = { ...source, text: Test, at };
      if (Action === 'run') begin(run, Test, heading);
      if (attempt && (Action === 'pause' || Action === 'cont')) attempt.paused = Action === 'pause';
      if (attempt && Action === 'cont') attempt.startedAt = at;
      if (ends) finish(run, Test, Action, event.Elapsed).heading ??= heading;
    } else if (ends) {
      run.passed =
        Action === 'skip' || (Action === 'pass' && run.attempts.length === 0) ? undefined : Action === 'pass';
      run.loose = (built.get(event.FailedBuild ?? '') ?? []).concat(run.loose);
      open.delete(Package);
    }
  }
  const reports = runs.flatMap((run) => [...ginkgoInside(run.attempts), reportOf(run)]);
  if (broken)
    reports.push({ tests: [], problem: `Line ${broken} is not a whole go test event: it is cut short or masked.` });
  return { reports, printed };
}

function parsed(text: string): GoEvent | undefined {
  try {
    // GitHub masks every brace once a secret that is JSON has been registered.
    return JSON.parse(text.replace(/^\*{3}/, '{').replace(/\*{3}$/, '}'));
  } catch {
    return undefined;
  }
}

/** A long line comes as several events. It is cited from the first, with a cut where the others begin. */
function wholeLines(output: string, source: Line, unended: Map<string, Line>, key: string): Line[] {
  const pieces = output.split('\n');
  const rest = pieces.pop() ?? '';
  const lines = pieces.map((piece) => ({ ...embeddedLine(source.path, source.line, piece), at: source.at }));
  const start = unended.get(key);
  const [first] = lines;
  if (start && first) {
    const quote = `${start.quote}…`;
    lines[0] = { ...embeddedLine(start.path, start.line, start.text + pieces[0]), quote, at: start.at };
    unended.delete(key);
  }
  const held = unended.get(key);
  if (held) held.text += rest;
  else if (rest)
    unended.set(key, { ...source, text: rest, quote: cite(embeddedLine(source.path, source.line, rest)).quote });
  return lines;
}
