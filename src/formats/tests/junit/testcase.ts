import { failureState, specName } from '../ginkgo/spec.ts';
import { readTimeline } from '../ginkgo/timeline.ts';
import { readV1Failure, stepsBeforeTeardown } from '../ginkgo/v1.ts';
import { GO_FRAME, isGoTestName, readGoOutput } from '../go/go-output.ts';
import { cite, dedent, type Line, messageOf, textOf, withoutBlankEnds } from '../lines.ts';
import { hasFailed, newTest } from '../test-report.ts';
import type { TestFailure, TestResult } from '../test-result.ts';
import { attributeLines, attributesOf, linesOf, type XmlElement } from './xml.ts';

type Dialect = 'ginkgo' | 'go' | 'other';
export type TestCase = { test: TestResult; dialect: Dialect; printed: Line[] };

export type Suite = { name?: string; ginkgo: boolean; streams: Line[] };

type Story = Partial<TestResult>;

const FINAL = /^(?:failure|error)$/;
/** Surefire's attempts: `flaky…` before a pass, `rerun…` after a failure. */
const RETRIED = /^(?:flaky|rerun)(?:Failure|Error)$/;
const NOT_RUN = /^(?:skipped|pending|disabled|notrun|ignored)$/;
const GINKGO_NAME = /^\[(?:It|\w+Suite|DeferCleanup \(Suite\))\]/;

export function readTestCase(path: string, element: XmlElement, suite: Suite): TestCase {
  const { name = '', classname, status: declared = '', time } = attributesOf(element);
  const problems = element.children.filter((child) => FINAL.test(child.name) || RETRIED.test(child.name));
  const status = statusOf(element, declared, problems);
  const [out, err] = status === 'skipped' ? [[], []] : [streamOf(path, element, 'out'), streamOf(path, element, 'err')];
  const isGinkgo = GINKGO_NAME.test(name) || (declared !== '' && suite.ginkgo);
  const dialect = isGinkgo ? 'ginkgo' : isGoTestName(name) ? 'go' : 'other';
  const bodies = dialect === 'go' ? problems.flatMap((problem) => linesOf(path, problem.text)) : [];
  const printed = bodies.concat(out, err);

  let story: Story;
  if (dialect === 'ginkgo') story = Object.assign(ginkgoStory(path, problems, err, status), specName(name));
  else if (dialect === 'go' && (status !== 'failed' || printed.some(({ text }) => /\.go:\d|^=== RUN/.test(text)))) {
    story = readGoOutput(
      printed.filter(({ text }) => !GO_FRAME.test(text)),
      status === 'failed',
    );
  } else story = plainStory(path, problems, printed);

  const seconds = Number(time?.replaceAll(',', '') || Number.NaN);
  const test = newTest({
    name: name.trim() || null,
    suite: classname || suite.name,
    status,
    durationMs: Number.isFinite(seconds) ? seconds * 1000 : undefined,
    ...story,
  });
  if (hasFailed(test)) {
    // Bazel and others put a lone test's log on its suite.
    const shared = printed.length > 0 ? [] : suite.streams;
    test.output = withoutBlankEnds(printed.concat(shared)).map(cite);
    const [first = { state: 'failed', message: '', lines: [], stepsBefore: test.steps.length }] = test.failures;
    if (first.lines.length === 0) first.lines = [{ path, line: element.tag.line, quote: `<testcase … ${name}` }];
    test.failures[0] = first;
  }
  return { test, dialect, printed };
}

export function streamOf(path: string, { children }: XmlElement, stream: 'out' | 'err'): Line[] {
  return children.filter(({ name }) => name === `system-${stream}`).flatMap(({ text }) => linesOf(path, text));
}

function statusOf({ children }: XmlElement, declared: string, problems: XmlElement[]): TestResult['status'] {
  if (NOT_RUN.test(declared)) return 'skipped';
  if (
    problems.some(({ name }) => FINAL.test(name)) ||
    /^(?:fail|error|panicked|timedout|interrupted|aborted)/.test(declared)
  ) {
    return 'failed';
  }
  if (children.some(({ name }) => name === 'skipped')) return 'skipped';
  return problems.length > 0 ? 'flaked' : 'passed';
}

/** The timeline holds every failure and attempt. Options may leave it out, and then the element has the first. */
function ginkgoStory(path: string, problems: XmlElement[], timeline: Line[], status: TestResult['status']): Story {
  const { steps, failures, startedAt, retried } = readTimeline(timeline);
  const story = {
    steps,
    startedAt,
    zoneless: true,
    status: retried && status === 'passed' ? 'flaked' : status,
  } as const;
  if (failures.some(({ message }) => message)) return { failures, ...story };
  const stated = problems.flatMap((problem) => {
    const body = readTimeline(linesOf(path, problem.text)).failures;
    return body.length > 0 ? body : [plainFailure(path, problem, 0)];
  });
  const stepsBefore = (at = Infinity): number => {
    const next = steps.findIndex((step) => step.at !== undefined && step.at > at);
    return next < 0 ? steps.length : next;
  };
  return { failures: stated.map((failure) => ({ ...failure, stepsBefore: stepsBefore(failure.at) })), ...story };
}

function plainStory(path: string, problems: XmlElement[], printed: Line[]): Story {
  const { steps } = readTimeline(printed);
  return {
    steps,
    zoneless: true,
    failures: problems.map((problem) => plainFailure(path, problem, stepsBeforeTeardown(printed))),
  };
}

function plainFailure(path: string, problem: XmlElement, stepsBefore: number): TestFailure {
  const { type = '' } = attributesOf(problem);
  const trace = problem.children.find(({ name }) => name === 'stackTrace');
  const body = withoutBlankEnds(linesOf(path, (trace ?? problem).text));
  if (/^(?:Failure|Panic|Timeout)$/.test(type) && /^\S+\.go:\d+$/.test(body[0]?.text ?? '')) {
    return readV1Failure(body.slice(1), type, stepsBefore);
  }
  const stated = withoutBlankEnds(attributeLines(path, problem, 'message'));
  const frame = body.findIndex(({ text }, index) => index > 0 && /^\s*at \S.*[:(]/.test(text));
  const opening = dedent(frame < 0 ? body : body.slice(0, frame));
  const isVague = /^(?:|failed|failure|error|test failure)$/i.test(textOf(stated));
  const state = /^(?:panicked|timedout|interrupted|aborted)$/.test(type) ? failureState(type) : 'failed';
  const said = messageOf(isVague && opening.length > 0 ? opening : stated);
  const stack = textOf(body);
  return { state, ...said, stack: stack === said.message ? undefined : stack || undefined, stepsBefore };
}
