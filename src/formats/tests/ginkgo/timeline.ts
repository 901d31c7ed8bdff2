import { cite, dedent, indentOf, type Line, lineFrom, messageOf, textOf, withoutBlankEnds } from '../lines.ts';
import type { Step, TestFailure } from '../test-result.ts';
import { failureState, ginkgoTime } from './spec.ts';

export type Timeline = {
  steps: Step[];
  /** One whose text was not printed has an empty message, and its marker as its only line. */
  failures: TestFailure[];
  startedAt?: number;
  retried: boolean;
  /** A `[FAILED]` that no `In [It] at:` ends: a paste cut short, or something else's output. */
  unfinished?: TestFailure;
};

type Opening = { index: number; column: number; state: string; stepsBefore: number };
type Place = Pick<TestFailure, 'phase' | 'location' | 'at'>;

const STATES = 'FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED';
const NOTABLE = /STEP|INFO: |\[[A-Z]{6,11}\] |Enter \[|In \[|::error |##\[error\]|Attempt #/;
const MARKER = new RegExp(`^\\[(${STATES})\\] in \\[([^\\]]+)\\] - (.*) @ (.*)`);
// Prow's page prints `{<message> failed <body>}`, so a body may begin in the middle of a line.
const OPENING = new RegExp(`(?:^\\s*|(?:^|\\s)(?:failed|panicked|timedout|interrupted|aborted) )\\[(${STATES})\\] `);
const CLOSING = /^In \[([^\]]+)\] at: (.*?)(?: @ (.*))?$/s;
const GITHUB_CLOSING = /^(?:::error file=(.*),line=(\d+)::|##\[error\])([A-Z][A-Za-z ()]+) (\d\d\/\d\d\/\d\d .*)/;
const STEP_TIME = / (?:@ )?(\d\d\/\d\d\/\d\d \d\d:\d\d:\d\d(?:\.\d+)?)$/;
const INFO = /^(?:[A-Z][a-z]{2} [ \d]?\d [\d:.]+: )?INFO: /;
const FOLLOW_UP = /^An? \w+ (?:timeout )?occurred and then the following failure was recorded/;

/** The steps and failures in what Ginkgo printed for one spec, on the console or in JUnit's `system-err`. */
export function readTimeline(lines: Line[]): Timeline {
  const timeline: Timeline = { steps: [], failures: [], retried: false };
  const byPlace = new Map<string, TestFailure>();
  let phase: string | undefined;
  let openings: Opening[] = [];

  const record = (failure: TestFailure): void => {
    const key = `${failure.state} ${failure.phase} ${failure.at}`;
    const marked = byPlace.get(key);
    if (marked && failure.message && (!marked.message || marked.message === failure.message)) {
      Object.assign(marked, failure, {
        stepsBefore: marked.stepsBefore,
        location: failure.location ?? marked.location,
      });
      return;
    }
    byPlace.set(key, failure);
    timeline.failures.push(failure);
  };

  lines.forEach((line, index) => {
    if (!NOTABLE.test(line.text)) return;
    const text = line.text.trimStart();
    const step = stepOf(line, phase);
    const stepsBefore = timeline.steps.length;
    if (step) {
      timeline.steps.push(step);
      timeline.startedAt ??= step.at;
      return;
    }
    if (text.startsWith('> Enter [')) {
      phase = text.slice('> Enter ['.length, text.indexOf(']'));
      timeline.startedAt ??= ginkgoTime(text.slice(text.lastIndexOf(' @ ')));
      return;
    }
    if (/^Attempt #\d+ Failed\./.test(text)) timeline.retried = true;
    const marker = MARKER.exec(text);
    const opening = !marker && OPENING.exec(line.text);
    const place = closingOf(text);
    if (marker) {
      const [, state = '', node, location, time] = marker;
      const where = { phase: node, location, at: ginkgoTime(time) };
      record({ state: failureState(state), message: '', lines: [cite(line)], ...where, stepsBefore });
      openings = [];
    } else if (opening) {
      openings.push({ index, column: opening.index + opening[0].length, state: opening[1] ?? '', stepsBefore });
    } else if (place && openings.length > 0) {
      const margin = indentOf(line.text);
      const start = openings.findLast((one) => indentOf(lines[one.index]?.text ?? '') === margin) ?? openings.at(-1);
      if (!start) return;
      // Whatever looked like a step since the opening was part of the message.
      timeline.steps.length = start.stepsBefore;
      record(Object.assign(detailOf(lines, start, index, margin), place));
      openings = [];
    }
  });

  const last = openings.at(-1);
  if (last) timeline.unfinished = detailOf(lines, last, lines.length, indentOf(lines[last.index]?.text ?? ''));
  timeline.failures = withFollowUps(timeline.failures);
  return timeline;
}

export function stepOf(line: Line, phase?: string): Step | undefined {
  const text = line.text.trimStart();
  const info = INFO.exec(text);
  if (!info && !text.startsWith('STEP: ')) return undefined;
  const citation = { ...cite(line), quote: (line.quote ?? text).trimStart() };
  if (info) return { type: 'info', text: text.slice(info[0].length), phase, citation };
  const time = STEP_TIME.exec(text);
  const said = text.slice('STEP: '.length, time?.index).replace(/ - \S+\.go:\d+$/, '');
  return { type: 'step', text: said.trim(), at: ginkgoTime(time?.[1]), phase, citation };
}

function closingOf(text: string): Place | undefined {
  const plain = CLOSING.exec(text);
  if (plain) return { phase: plain[1], location: plain[2], at: ginkgoTime(plain[3]) };
  const [, file, line, phase, time] = GITHUB_CLOSING.exec(text) ?? [];
  return phase ? { phase, location: file && `${file}:${line}`, at: ginkgoTime(time) } : undefined;
}

function detailOf(
  lines: Line[],
  { index, column, state, stepsBefore }: Opening,
  end: number,
  margin: number,
): TestFailure {
  const first = lines.slice(index, index + 1).map((line) => lineFrom(line, column));
  const said = first.concat(dedent(lines.slice(index + 1, end), margin));
  const after = trailerOf(lines, end + 1);
  // `Test Panicked` says nothing: the panic's value follows the location.
  const panic = state === 'PANICKED' ? dedent(withoutBlankEnds(after.beforeStack)) : [];
  const message = messageOf(withoutAttemptNote(said).concat(panic));
  return { state: failureState(state), ...message, stack: textOf(dedent(after.stack)) || undefined, stepsBefore };
}

/** What stands between a failure's location and its `Full Stack Trace`, and that trace. */
function trailerOf(lines: Line[], from: number): { beforeStack: Line[]; stack: Line[] } {
  const near = lines.slice(from, from + 200);
  const next = near.findIndex(({ text }) => /^\s*(?:Full Stack Trace|\[[A-Z]+\] |< Exit |STEP: |<< )/.test(text));
  if (near[next]?.text.trim() !== 'Full Stack Trace') return { beforeStack: [], stack: [] };
  const frames = near.slice(next + 1);
  const end = frames.findIndex(({ text }) => !/\.go:\d|\)$|^\s*created by /.test(text) || /^\s*[<>] /.test(text));
  return { beforeStack: near.slice(0, next), stack: end < 0 ? frames : frames.slice(0, end) };
}

/** After a timeout Ginkgo records what the node was waiting for as another failure. The two are one event. */
export function withFollowUps(failures: TestFailure[]): TestFailure[] {
  const joined: TestFailure[] = [];
  for (const failure of failures) {
    const previous = joined.at(-1);
    if (!previous || !FOLLOW_UP.test(failure.message)) {
      joined.push(failure);
      continue;
    }
    const waited = failure.message.split('\n').slice(1);
    previous.message = [previous.message, ...waited].join('\n');
    previous.lines = previous.lines.concat(failure.lines.slice(1));
    previous.location = failure.location ?? previous.location;
  }
  return joined;
}

export function withoutAttemptNote(lines: Line[]): Line[] {
  return lines.filter(({ text }) => !/^Failure recorded during attempt \d+:$/.test(text));
}
