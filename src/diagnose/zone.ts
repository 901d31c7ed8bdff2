import type { Evidence } from '../evidence/evidence.ts';
import { latestTimeOf } from '../evidence/objects/latest-time.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import type { Question, Span } from './rule.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** Zones that are not a whole number of hours from UTC. */
const ODD_OFFSETS = [-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75];
const OFFSETS = [...Array.from({ length: 27 }, (_, index) => index - 12), ...ODD_OFFSETS].map((hours) => hours * HOUR);

/** The last moment that the questions' objects show, or those around them. */
export async function lastSignOfLife(
  questions: readonly Question[],
  { objects, events }: Evidence,
): Promise<number | undefined> {
  const refs = questions.flatMap((question) => {
    if (question.about === 'stable') return question.changed.map(({ ref }) => ref);
    return 'subject' in question && question.subject ? [question.subject] : [];
  });
  const times: number[] = [];
  for (const ref of refs) {
    const subject = await objects.get(ref);
    if (!subject) continue;
    times.push(
      latestTimeOf(subject),
      subject.deletingSince ?? 0,
      ...(await events.about(subject)).map(({ last }) => last ?? 0),
    );
  }
  return Math.max(0, ...times) || undefined;
}

/**
 * Ginkgo prints the runner's local time with no zone. The objects that a test waited for last changed while it ran,
 * or just after, so the zone is the one that puts that moment nearest to the test.
 */
export function zoneOffset(testSpan: Span, signOfLife: number): number {
  const distance = (offset: number): number => {
    const local = signOfLife + offset;
    return Math.max(testSpan.from - local, local - (testSpan.to + 2 * MINUTE), 0);
  };
  if (distance(0) < 25 * MINUTE) return 0;
  const cost = (offset: number): number => distance(offset) + (offset % HOUR === 0 ? 0 : 3 * MINUTE);
  const best = OFFSETS.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  return distance(best) < 25 * MINUTE ? best : 0;
}

export function shifted(test: TestResult, offset: number): TestResult {
  const inUtc = (time: number | undefined): number | undefined => (time === undefined ? undefined : time - offset);
  return {
    ...test,
    zoneless: false,
    startedAt: inUtc(test.startedAt),
    steps: test.steps.map((step) => ({ ...step, at: inUtc(step.at) })),
    failures: test.failures.map((failure) => ({ ...failure, at: inUtc(failure.at) })),
  };
}
