import { cite, embeddedLine, type Line, lineCounter, messageOf } from '../lines.ts';
import { hasFailed, newTest, type TestReport } from '../test-report.ts';
import type { Step, TestFailure, TestResult } from '../test-result.ts';
import { countedSpecs, failureState } from './spec.ts';
import { stepOf, withFollowUps, withoutAttemptNote } from './timeline.ts';

type Moment = { Time?: string; Order?: number; Offset?: number };
type Failure = {
  Message?: string;
  Location?: { FileName?: string; LineNumber?: number; FullStackTrace?: string };
  TimelineLocation?: Moment;
  ForwardedPanic?: string;
  FailureNodeType?: string;
  AdditionalFailure?: Recorded | null;
};
type Recorded = { State?: string; Failure?: Failure };
type SpecEvent = { SpecEventType?: string; Message?: string; NodeType?: string; TimelineLocation?: Moment };
type Spec = Recorded & {
  ContainerHierarchyTexts?: string[] | null;
  ContainerHierarchyLabels?: (string[] | null)[] | null;
  LeafNodeType?: string;
  LeafNodeText?: string;
  LeafNodeLabels?: string[] | null;
  StartTime?: string;
  RunTime?: number;
  NumAttempts?: number;
  MaxFlakeAttempts?: number;
  AdditionalFailures?: Recorded[] | null;
  SpecEvents?: SpecEvent[] | null;
  CapturedGinkgoWriterOutput?: string;
  CapturedStdOutErr?: string;
};
type Suite = { SuiteDescription?: string; SuiteSucceeded?: boolean; StartTime?: string; SpecReports?: Spec[] | null };

/** The lines of one of the report's strings, all of which stand on one line of the file. */
type LinesOf = (holder: object, key: string) => Line[];

const CITED = /"(Message|ForwardedPanic|CapturedGinkgoWriterOutput|CapturedStdOutErr)"\s*:\s*"/g;

/** Ginkgo's `--json-report`. Throws where the text is not JSON. */
export function readGinkgoJson(path: string, text: string): TestReport[] {
  const suites: Suite[] = JSON.parse(withLineNumbers(text));
  const linesOf: LinesOf = (holder, key) => {
    const { [key]: value, [`${key}Line`]: line } = holder as Record<string, unknown>;
    if (typeof value !== 'string' || value === '') return [];
    return value
      .replace(/\n$/, '')
      .split('\n')
      .map((printed) => embeddedLine(path, Number(line), printed));
  };
  return suites.map(({ SuiteDescription, SuiteSucceeded, StartTime = '', SpecReports }) => ({
    tests: countedSpecs((SpecReports ?? []).map((spec) => testOf(spec, SuiteDescription, linesOf))),
    verdicts: SuiteSucceeded === undefined ? [] : [SuiteSucceeded],
    utcOffsetMs: utcOffsetOf(StartTime),
  }));
}

/** `JSON.parse` keeps no positions, so each string that may be cited gets a sibling that holds its line. */
function withLineNumbers(text: string): string {
  const lineAt = lineCounter(text);
  return text.replace(CITED, (whole, key: string, offset: number) =>
    text[offset - 1] === '\\' ? whole : `"${key}Line":${lineAt(offset)},${whole}`,
  );
}

function utcOffsetOf(time: string): number | undefined {
  const offset = Date.parse(time.replace(/(?:Z|[+-]\d\d:\d\d)$/, 'Z')) - Date.parse(time);
  return Number.isNaN(offset) ? undefined : offset;
}

/** Go writes year 1 for a time that was never set. */
function timeOf(text: string | undefined): number | undefined {
  const time = Date.parse(text ?? '');
  return time > 0 ? time : undefined;
}

function statusOf({ State, NumAttempts = 1, MaxFlakeAttempts = 0 }: Spec): TestResult['status'] {
  if (State === 'passed') return NumAttempts > 1 && MaxFlakeAttempts > 1 ? 'flaked' : 'passed';
  return State === 'skipped' || State === 'pending' ? 'skipped' : 'failed';
}

function testOf(spec: Spec, suite: string | undefined, linesOf: LinesOf): TestResult {
  const node = spec.LeafNodeType === 'It' ? '' : `[${spec.LeafNodeType}]`;
  const name = [...(spec.ContainerHierarchyTexts ?? []), node, spec.LeafNodeText].filter(Boolean).join(' ');
  const labels = [
    ...new Set([...(spec.ContainerHierarchyLabels ?? []), spec.LeafNodeLabels].flatMap((some) => some ?? [])),
  ];
  const status = statusOf(spec);
  const written = linesOf(spec, 'CapturedGinkgoWriterOutput');
  const placed = stepsOf(spec, written, linesOf);
  const recorded = hasFailed({ status }) ? [spec, ...(spec.AdditionalFailures ?? [])] : [];
  const failures = recorded
    .flatMap((one) => [one, one.Failure?.AdditionalFailure ?? {}])
    .flatMap(({ State = '', Failure }) => (Failure ? [{ State, Failure }] : []))
    .sort((a, b) => (a.Failure.TimelineLocation?.Order ?? 0) - (b.Failure.TimelineLocation?.Order ?? 0))
    .map(({ State, Failure }) => failureOf(State, Failure, placed, linesOf));
  return newTest({
    name,
    suite,
    labels,
    status,
    startedAt: timeOf(spec.StartTime),
    durationMs: spec.RunTime === undefined ? undefined : spec.RunTime / 1e6,
    steps: placed.map(({ step }) => step),
    failures: withFollowUps(failures),
    output: recorded.length > 0 ? linesOf(spec, 'CapturedStdOutErr').concat(written).map(cite) : [],
  });
}

type PlacedStep = { step: Step; offset: number; order: number };

/** `By` events and the writer's `INFO:` lines, interleaved by how many bytes had been written at each event. */
function stepsOf(spec: Spec, written: Line[], linesOf: LinesOf): PlacedStep[] {
  const placed: PlacedStep[] = [];
  const sizes = (spec.CapturedGinkgoWriterOutput ?? '').split('\n').map((text) => Buffer.byteLength(text) + 1);
  let phase: string | undefined;
  let offset = 0;
  let next = 0;
  const readUpTo = (limit: number): void => {
    for (let line = written[next]; line && offset < limit; line = written[next]) {
      const step = stepOf(line, phase);
      if (step) placed.push({ step, offset, order: Infinity });
      offset += sizes[next++] ?? 0;
    }
  };
  for (const event of spec.SpecEvents ?? []) {
    const { Offset = 0, Order = 0, Time } = event.TimelineLocation ?? {};
    readUpTo(Offset);
    if (event.SpecEventType === 'Node') phase = event.NodeType;
    const [line] = event.SpecEventType === 'By' ? linesOf(event, 'Message') : [];
    if (!line) continue;
    const step: Step = { type: 'step', text: line.text.trim(), at: timeOf(Time), phase, citation: cite(line) };
    placed.push({ step, offset: Offset, order: Order });
  }
  readUpTo(Infinity);
  return placed;
}

function failureOf(state: string, failure: Failure, steps: PlacedStep[], linesOf: LinesOf): TestFailure {
  const { Offset = 0, Order = 0, Time } = failure.TimelineLocation ?? {};
  const { FileName, LineNumber, FullStackTrace } = failure.Location ?? {};
  const said = withoutAttemptNote(linesOf(failure, 'Message'));
  return {
    state: failureState(state),
    ...messageOf(said.concat(linesOf(failure, 'ForwardedPanic'))),
    phase: failure.FailureNodeType,
    location: FileName && `${FileName}:${LineNumber}`,
    stack: FullStackTrace,
    at: timeOf(Time),
    stepsBefore: steps.filter(({ offset, order }) => offset < Offset || order < Order).length,
  };
}
