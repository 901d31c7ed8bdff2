import { FURTHEST_ZONE, nearestZoneOffset } from '../../zone-offset.ts';
import { cite, indentOf, type Line } from '../lines.ts';
import { hasFailed, newTest, type Summary, type TestReport } from '../test-report.ts';
import type { TestResult } from '../test-result.ts';
import { type Header, headerOf, readFragments, readSpec } from './console-spec.ts';
import { countedSpecs, failureState, ginkgoTime, isSuiteNode, specName } from './spec.ts';

const RULE = '-'.repeat(30);
const LANDMARK =
  /^\s*(?:-{30}$|Running Suite: |Ran \d+ of \d+ Specs|Summarizing \d+ Failures?:|\[\d+\] .* - \d+\/\d+ specs)/;
const SUITE_START =
  /^Running Suite: (.*?)(?: - (?:\/|[A-Z]:[\\/]).*)?$|^\[\d+\] (.{1,200}?)(?: \[.{1,200}\])? - {2}\d+\/\d+ specs/s;
const TOTALS =
  /(?<!\d)(\d+) Passed \| (\d+) Failed \| (?:(\d+) Flaked \| )?(?:\d+ Repeated \| )?(\d+) Pending \| (\d+) Skipped/;
const LISTED = /^\s*\[(FAIL|Fail|PANICKED|Panic|TIMEDOUT|Timeout|INTERRUPTED|ABORTED)[!.]{0,3}\] (.+)/;

type SuiteRun = { suite?: string; lines: Line[] };

/** A report for each run of a suite in a console log, and one more for failures that only its summary lists. */
export function readGinkgoConsole(lines: Line[]): TestReport[] {
  // A spec may print a whole other Ginkgo run, which Ginkgo indents.
  const margin = lines.reduce(
    (least, { text }) => (LANDMARK.test(text) ? Math.min(least, indentOf(text)) : least),
    Infinity,
  );
  const runs: SuiteRun[] = [{ lines: [] }];
  for (const line of lines) {
    const start = indentOf(line.text) <= margin && SUITE_START.exec(line.text.trimStart());
    if (start) runs.push({ suite: start[1] ?? start[2], lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  return runs.flatMap((run) => readRun(run, margin));
}

function readRun({ suite, lines }: SuiteRun, margin: number): TestReport[] {
  const specs: TestResult[] = [];
  const listed: TestResult[] = [];
  const report: TestReport = { tests: [], summaries: [], verdicts: [], utcOffsetMs: utcOffsetOf(lines) };
  let block: Line[] = [];
  let header: { at: number; is: Header } | undefined;
  let listing = false;
  let ran = '';
  const endBlock = (): void => {
    const found = header ? [readSpec(block, header.at, header.is, suite)] : listing ? [] : readFragments(block, suite);
    for (const spec of found) if (spec) specs.push(spec);
    block = [];
    header = undefined;
  };

  lines.forEach((line, index) => {
    const text = indentOf(line.text) <= margin ? line.text.trimStart() : '';
    if (text === RULE || /^(?:Summarizing \d+ Failures?:|Ran \d+ of \d+ Specs)/.test(text)) {
      endBlock();
      listing = text.startsWith('Summarizing');
      if (text.startsWith('Ran')) ran = text;
      return;
    }
    const entry = (listing || margin === Infinity) && LISTED.exec(line.text);
    if (entry && (listing || /^\s*\[FAIL\]/.test(line.text)))
      listed.push(listedFailure(entry, line, lines[index + 1], suite));
    if (/^(?:SUCCESS|FAIL)!/.test(text) && (ran || text.includes(' -- '))) report.verdicts?.push(text.startsWith('S'));
    const summary = summaryOf(text, ran, suite);
    if (summary) report.summaries?.push(summary);
    const found = headerOf(text);
    if (found && header) endBlock();
    if (found) header = { at: block.length, is: found };
    block.push(line);
  });
  endBlock();

  const quiet = report.summaries?.length === 0 ? succinctPass(lines, suite) : undefined;
  if (quiet) Object.assign(report, { summaries: [quiet], verdicts: [true] });
  report.tests = countedSpecs(specs);
  markV1Flakes(report);
  const named = specs.filter((spec) => spec.name !== null && hasFailed(spec)).length;
  return listed.length > named ? [report, { tests: countedSpecs(listed) }] : [report];
}

function summaryOf(text: string, ran: string, suite?: string): Summary | undefined {
  const totals = /^(?:SUCCESS!|FAIL!|\d+ Passed )/.test(text) && TOTALS.exec(text);
  if (!totals) return undefined;
  const [passed = 0, failed = 0, flaked = 0, pending = 0, skipped = 0] = totals
    .slice(1)
    .map((count) => Number(count ?? 0));
  const counts = { passed: Math.max(0, passed - flaked), failed, flaked, skipped: pending + skipped };
  return { runner: 'ginkgo', suite, counts, text: `${ran} ${totals[0]}` };
}

/** `ginkgo -r` prints a passing suite as `[seed] name - 3/5 specs ••• SUCCESS! 1s`. */
function succinctPass(lines: Line[], suite?: string): Summary | undefined {
  const [text, ran, total] = /^\s*\[\d+\] .* - (\d+)\/(\d+) specs/.exec(lines[0]?.text ?? '') ?? [];
  if (!text || !lines.some((line) => / SUCCESS! \d/.test(line.text))) return undefined;
  const counts = { passed: Number(ran), failed: 0, flaked: 0, skipped: Number(total) - Number(ran) };
  return { runner: 'ginkgo', suite, counts, text };
}

function listedFailure([, state = '', printed = '']: string[], line: Line, next?: Line, suite?: string): TestResult {
  const phase = /\[(It|\w+(?:Each|All|Suite))\]/.exec(printed)?.[1];
  const failure = { state: failureState(state), message: '', lines: [cite(line)], phase, stepsBefore: 0 };
  const location = /\S+\.go:\d+$/.exec(next?.text.slice(-500) ?? '')?.[0];
  return newTest({
    ...specName(printed, state === state.toUpperCase()),
    suite,
    status: 'failed',
    failures: [{ ...failure, location }],
  });
}

/** v1 prints a failed attempt like any failure. Only the totals show that it went on to pass. */
function markV1Flakes({ tests, summaries }: TestReport): void {
  const counts = summaries?.[0]?.counts;
  if (!counts || counts.failed > 0 || counts.flaked === 0) return;
  for (const test of tests) if (test.status === 'failed' && !isSuiteNode(test.name)) test.status = 'flaked';
}

/** A CI stamp is UTC and never earlier than what it stamps, so the promptest line gives the runner's zone. */
function utcOffsetOf(lines: Line[]): number | undefined {
  let ahead = -Infinity;
  for (const { text, at } of lines) {
    const printed =
      at === undefined || !/STEP: |\] (?:in|at:) |Exit \[/.test(text) ? undefined : ginkgoTime(text.slice(-50));
    if (printed !== undefined && at !== undefined) ahead = Math.max(ahead, printed - at);
  }
  const offset = nearestZoneOffset(ahead);
  return Math.abs(offset) <= FURTHEST_ZONE && Math.abs(offset - ahead) < 120_000 ? offset + 0 : undefined;
}
