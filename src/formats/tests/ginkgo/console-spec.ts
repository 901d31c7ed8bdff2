import { cite, type Line, withoutBlankEnds } from '../lines.ts';
import { newTest } from '../test-report.ts';
import type { TestResult } from '../test-result.ts';
import { failureState, LOCATION_LINE, specName } from './spec.ts';
import { readTimeline } from './timeline.ts';
import { readV1Failure, stepsBeforeTeardown } from './v1.ts';

export type Header = { status: TestResult['status']; state: string; durationMs?: number; v1: boolean };

const V2_HEADER =
  /^(?:[•+↺RSP]|\[[A-Za-z ()]+\])(?: \[?(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED|SKIPPED|SKIPPING|PENDING|PASSED|FLAKEY)[^\][]*\]?)?(?: DURING REPETITION #\d+)? ?(?:\[(?:SLOW TEST: ?)?([\d.]+) seconds\])?$/;
const V1_HEADER = /^(?:[•+][!.]{0,3} )?(Failure|Panic|Timeout)(?: in Spec \w+ \(\w+\))? \[([\d.]+) seconds\]$/;
const STATUSES: Record<string, TestResult['status']> = {
  PASSED: 'passed',
  FLAKEY: 'flaked',
  SKIPPED: 'skipped',
  SKIPPING: 'skipped',
  PENDING: 'skipped',
};
/** How dashboards, JUnit and the console name a spec, as opposed to the timeline's own uses of `[It]`. */
const PASTED_NAME = /^(?![<>]|In |\[(?!It\])[A-Z]+!?\] |STEP)(?:([\w.-]+):? |([^[\]:]+): )?(\[It\] .+)$/;
const ASSERTION =
  /^(?:Timed out|Failed after|Expected|Unexpected error|Told to stop|Context was cancelled|A \w+ timeout)/m;

export function headerOf(text: string): Header | undefined {
  if (text.length > 100 || !/(?:\]|PASSED)$/.test(text)) return undefined;
  const v1 = V1_HEADER.exec(text);
  const [, word, seconds] = v1 ?? V2_HEADER.exec(text) ?? [];
  if (!word && !(seconds && /^[•+]/.test(text))) return undefined;
  const state = word ?? 'PASSED';
  const durationMs = seconds ? Number(seconds) * 1000 : undefined;
  return { status: STATUSES[state] ?? 'failed', state, durationMs, v1: Boolean(v1) };
}

/** One block between Ginkgo's rules. With `-v` in one process the name comes first and the header last. */
export function readSpec(block: Line[], headerAt: number, header: Header, suite?: string): TestResult | undefined {
  const below = nameAt(block, headerAt + 1);
  const printed = below.text || nameAt(withoutBlankEnds(block), 0).text;
  const { status, durationMs } = header;
  if (!printed && status !== 'failed' && status !== 'flaked') return undefined;
  const { steps, failures, startedAt, unfinished } = readTimeline(block.toSpliced(headerAt, 1));
  if (header.v1) {
    const phase = / \[(\w+Each|It)\]/.exec(printed)?.[1];
    const stepsBefore = phase === 'AfterEach' ? steps.length : stepsBeforeTeardown(block.slice(0, headerAt));
    failures.push({ ...readV1Failure(block.slice(below.end), header.state, stepsBefore), phase });
  } else if (unfinished && !failures.some(({ message }) => message)) {
    failures[0] = { ...unfinished, ...failures[0], message: unfinished.message, lines: unfinished.lines };
  }
  const failed = status === 'failed' || status === 'flaked';
  if (failed && failures.length === 0) {
    const lines = block.slice(headerAt, headerAt + 1).map(cite);
    failures.push({ state: failureState(header.state), message: '', lines, stepsBefore: steps.length });
  }
  const named = printed ? specName(printed, !header.v1) : { name: null };
  const output = failed ? block.map(cite) : [];
  return newTest({ suite, status, durationMs, startedAt, zoneless: true, steps, failures, output, ...named });
}

/** A name and its location, or with `-vv` and in v1 such a pair for each container. */
function nameAt(block: Line[], from: number): { text: string; end: number } {
  const parts: string[] = [];
  let end = from;
  for (;;) {
    const text = block[end]?.text.trim() ?? '';
    if (!text || /^(?:STEP|INFO|[<>]|\[[A-Z]{6,11}\] )/.test(text) || /\.go:\d+$/.test(text)) break;
    // v1 puts the containers on one line and the spec on the next, with one location for both.
    const isPair = parts.length === 0 && /^ {2}\S/.test(block[end + 1]?.text ?? '') && !isLocation(block[end + 1]);
    if (!isLocation(block[end + (isPair ? 2 : 1)])) break;
    parts.push(isPair ? `${text} ${block[end + 1]?.text.trim()}` : text);
    end += isPair ? 3 : 2;
    if (isPair) break;
  }
  return { text: parts.join(' '), end };
}

function isLocation(line: Line | undefined): boolean {
  return line !== undefined && LOCATION_LINE.test(line.text);
}

/** Failures with no header above them, as people paste them. Each name found begins another test. */
export function readFragments(block: Line[], suite?: string): TestResult[] {
  if (!block.some(({ text }) => /\[[A-Z]{6,11}\] /.test(text))) return [];
  const names = block.flatMap((line, index) => {
    const text = line.text.trim();
    if (!text.includes('[It] ') || /\.go:\d+/.test(text)) return [];
    if (isLocation(block[index + 1]) && !text.startsWith('[FAIL')) return [{ index, suite, text }];
    const pasted = PASTED_NAME.exec(text);
    return pasted ? [{ index, suite: pasted[1] ?? pasted[2] ?? suite, text: pasted[3] ?? '' }] : [];
  });
  // With `-v` a spec that was killed before its header still has its name at the top.
  const starts = [{ index: 0, suite, text: nameAt(withoutBlankEnds(block), 0).text }, ...names];
  return starts.flatMap((start, position) => {
    const lines = block.slice(start.index, starts[position + 1]?.index);
    const { steps, failures, startedAt, unfinished } = readTimeline(lines);
    // systemd, for one, also prints `[FAILED]`, so an unfinished one must read like an assertion.
    if (failures.length === 0 && unfinished && ASSERTION.test(unfinished.message)) failures.push(unfinished);
    if (failures.length === 0) return [];
    const named = start.text ? specName(start.text) : { name: null };
    const output = lines.map(cite);
    return [
      newTest({ ...named, suite: start.suite, status: 'failed', startedAt, zoneless: true, steps, failures, output }),
    ];
  });
}
