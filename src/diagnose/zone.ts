import type { Evidence } from '../evidence/evidence.ts';
import { latestTimeOf } from '../evidence/objects/latest-time.ts';
import type { Resource } from '../evidence/objects/resource.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import type { Question, Span } from './rule.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const TOLERANCE = 25 * MINUTE;
/** Zones that are not a whole number of hours from UTC. */
const ODD_OFFSETS = [-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75];
const OFFSETS = [...Array.from({ length: 27 }, (_, index) => index - 12), ...ODD_OFFSETS].map((hours) => hours * HOUR);

async function subjectsOf(questions: readonly Question[], { objects }: Evidence): Promise<Resource[]> {
  const refs = questions.flatMap((question) => {
    if (question.about === 'stable') return question.changed.map(({ ref }) => ref);
    return 'subject' in question && question.subject ? [question.subject] : [];
  });
  return (await Promise.all(refs.map((ref) => objects.get(ref)))).filter((subject) => subject !== undefined);
}

const latestOf = (resources: readonly Resource[]): number =>
  resources.reduce((last, one) => Math.max(last, latestTimeOf(one)), 0);

/** The last moment that shows in the questions' objects or those around them. */
export async function lastSignOfLife(questions: readonly Question[], evidence: Evidence): Promise<number | undefined> {
  let last = 0;
  for (const subject of await subjectsOf(questions, evidence)) {
    const { namespace } = subject;
    const around = await evidence.objects.beside(subject).list(namespace ? { namespace } : { kind: 'Node' });
    const events = await (namespace ? evidence.events.all(namespace) : evidence.events.about(subject));
    last = Math.max(last, latestOf([subject, ...around]), subject.deletingSince ?? 0, events.at(-1)?.last ?? 0);
  }
  return last || undefined;
}

/**
 * Ginkgo prints the runner's local time with no zone. The objects that a test waited for last changed while it ran,
 * or just after, so the zone is the one that puts that moment nearest to the test.
 */
export async function zoneOffset(testSpan: Span, questions: readonly Question[], evidence: Evidence): Promise<number> {
  const distance = (time: number): number => Math.max(testSpan.from - time, time - (testSpan.to + 2 * MINUTE), 0);
  const subjectsChanged = latestOf(await subjectsOf(questions, evidence));
  if (subjectsChanged === 0 || distance(subjectsChanged) < TOLERANCE) return 0;
  const last = (await lastSignOfLife(questions, evidence)) ?? subjectsChanged;
  // A subject at rest in a cluster that lived on past the test needs no other zone to explain it.
  if (subjectsChanged < testSpan.from && last > testSpan.from - TOLERANCE) return 0;
  const cost = (offset: number): number => distance(last + offset) + (offset % HOUR === 0 ? 0 : 3 * MINUTE);
  const best = OFFSETS.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  return distance(last + best) < TOLERANCE ? best : 0;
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
