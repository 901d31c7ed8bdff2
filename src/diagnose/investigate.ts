import type { Evidence } from '../evidence/evidence.ts';
import { latestTimeOf } from '../evidence/objects/latest-time.ts';
import type { ObjectRef } from '../evidence/objects/resource.ts';
import type { Run } from '../evidence/run.ts';
import type { FailedWait } from '../formats/failed-wait.ts';
import { parseGomega } from '../formats/tests/gomega.ts';
import type { TestFailure, TestResult } from '../formats/tests/test-result.ts';
import type { Expectation, FailedAttempt, Intent } from './expectations/expectation.ts';
import { EXPECTATIONS } from './expectations/expectations.ts';
import { intentOfWait } from './expectations/failed-wait.ts';
import { asLead } from './lead.ts';
import type { Verdict } from './rank.ts';
import { rank } from './rank.ts';
import type { Question, Rule, Span } from './rule.ts';
import { RULES } from './rules/rules.ts';
import type { Answer } from './walk.ts';
import { walker } from './walk.ts';
import { lastSignOfLife, shifted, zoneOffset } from './zone.ts';

/** A project's own rules and expectations. They are asked before ours. */
export type Extensions = { rules?: readonly Rule[]; expectations?: readonly Expectation[] };

/** What was found out about one failure: of a test, of a live wait, of the job itself, or in a bare dump. */
export type Investigation = {
  of: 'test' | 'wait' | 'job' | 'dump';
  attempt?: FailedAttempt;
  wait?: FailedWait;
  window: Span;
  /** False where the artifacts do not say when it failed, and `window` is an estimate. */
  isTimed: boolean;
  intent: Intent;
  /** The runner's offset from UTC, where it had to be worked out. */
  zoneOffset?: number;
  answers: Answer[];
  verdicts: Verdict[];
  evidence: Evidence;
};

type Brief = Omit<Investigation, 'answers' | 'verdicts'>;

/** How far back to look where no wait says. */
const LOOK_BACK = 600_000;
/** Keeps an estimated deadline clear of the last transition in the dump, which would otherwise count as too late. */
const MARGIN = 15_000;

/** The best chain, or with no cause, the one that got furthest. */
export function furthestAnswer({ verdicts, answers }: Investigation): Answer | undefined {
  return verdicts[0] ?? answers.toSorted((a, b) => b.links.length - a.links.length)[0];
}

/** The objects on that chain, and those that the test waited for. */
export function chainObjects(investigation: Investigation): ObjectRef[] {
  const subjects = investigation.intent.questions.map((question) =>
    'subject' in question ? question.subject : undefined,
  );
  const onChain = furthestAnswer(investigation)?.links.map(({ about }) => about) ?? [];
  return [...new Set([...subjects, ...onChain])].filter((ref) => ref !== undefined);
}

async function conclude(brief: Brief, extensions: Extensions): Promise<Investigation> {
  const answer = walker([...(extensions.rules ?? []), ...RULES], brief.evidence);
  const answers: Answer[] = [];
  for (const question of brief.intent.questions) {
    // What the failure itself says holds whatever the test waited for.
    const isGuess = brief.intent.isUnsure && question.about !== 'failure';
    for (const found of await answer(question)) answers.push(isGuess ? asLead(found) : found);
  }
  // With no test, no test can be at fault.
  const blamable = answers.filter(({ cause }) => brief.of !== 'dump' || !cause?.kind.code.startsWith('test/'));
  return { ...brief, answers, verdicts: rank(blamable, brief.window) };
}

function attemptOf(test: TestResult, failure: TestFailure, end: number): FailedAttempt {
  const gomega = parseGomega(failure.message);
  const steps = test.steps.slice(0, failure.stepsBefore).reverse();
  const began = steps.find(({ at }) => at !== undefined && at < end)?.at ?? test.startedAt ?? end - LOOK_BACK;
  const from = gomega.waitedMs === undefined ? Math.min(began, end) : end - gomega.waitedMs;
  return { test, failure, gomega, steps, window: { from, to: end } };
}

async function recognise(attempt: FailedAttempt, evidence: Evidence, extensions: Extensions): Promise<Intent> {
  for (const expectation of [...(extensions.expectations ?? []), ...EXPECTATIONS]) {
    const intent = await expectation.recognise(attempt, evidence);
    if (intent) return intent;
  }
  return { questions: [] };
}

async function briefOfTest(
  test: TestResult,
  run: Run,
  extensions: Extensions,
  estimatedEnd?: number,
): Promise<Brief | undefined> {
  const [failure] = test.failures;
  if (!failure) return undefined;
  const ended =
    test.startedAt === undefined || test.durationMs === undefined ? undefined : test.startedAt + test.durationMs;
  const end = failure.at ?? ended ?? estimatedEnd;
  const evidence = run.at(end, test.folder);
  const attempt = attemptOf(test, failure, end ?? run.facts.finishedAt ?? Date.now());
  const isBystander = failure.state === 'interrupted';
  const intent = isBystander ? { questions: [] } : await recognise(attempt, evidence, extensions);

  const signOfLife = end === undefined ? await lastSignOfLife(intent.questions, evidence) : undefined;
  if (signOfLife) return briefOfTest({ ...test, zoneless: false }, run, extensions, signOfLife + MARGIN);
  const began = Math.min(
    attempt.window.from,
    test.startedAt ?? test.steps.find(({ at }) => at)?.at ?? attempt.window.from,
  );
  const offset = test.zoneless
    ? await zoneOffset({ from: began, to: attempt.window.to }, intent.questions, evidence)
    : 0;
  if (offset !== 0) {
    const corrected = await briefOfTest(shifted(test, offset), run, extensions);
    return corrected && { ...corrected, zoneOffset: offset };
  }

  const { window } = attempt;
  const questions: Question[] = isBystander
    ? []
    : [
        ...intent.questions,
        { about: 'failure', test, failure, awaited: intent.isUnsure ? [] : intent.questions, window },
      ];
  const isTimed = (failure.at ?? ended) !== undefined;
  return { of: 'test', attempt, window, isTimed, intent: { ...intent, questions }, evidence };
}

async function briefOfWait(wait: FailedWait, run: Run): Promise<Brief> {
  const window = { from: wait.startedAt, to: wait.failedAt };
  const evidence = run.at(wait.failedAt, run.tests.folderOf(wait.citation.path));
  return { of: 'wait', wait, window, isTimed: true, intent: await intentOfWait(wait, window, evidence), evidence };
}

async function briefWithoutTest(of: 'job' | 'dump', run: Run): Promise<Brief> {
  const { objects, events } = run.at();
  const seen =
    of === 'job' ? [] : [...(await objects.list({})).map(latestTimeOf), (await events.all()).at(-1)?.last ?? 0];
  const last = seen.reduce((a, b) => Math.max(a, b), run.collectedAt ?? 0) || run.facts.finishedAt;
  const to = (last ?? Date.now()) + MARGIN;
  const window = { from: last === undefined ? 0 : to - LOOK_BACK, to, isLookBack: true };
  return { of, window, isTimed: false, intent: { questions: [{ about: of, window }] }, evidence: run.at(last && to) };
}

async function investigateWithoutTest(run: Run, extensions: Extensions): Promise<Investigation[]> {
  const { result } = run.facts;
  if (result === 'passed') return [];
  const job = await conclude(await briefWithoutTest('job', run), extensions);
  const jobFailed =
    result === 'failed' ||
    result === 'aborted' ||
    run.tests.suiteFailures.length > 0 ||
    run.tests.passedByLog === false ||
    job.answers.some(({ links }) => links.length > 0);
  if (job.verdicts.length > 0 || (jobFailed && run.tests.found)) return [job];
  const dump = run.tests.found ? undefined : await conclude(await briefWithoutTest('dump', run), extensions);
  if (dump && dump.answers.length > 0) return [dump];
  return jobFailed ? [job] : [];
}

/** Tests failed, and the job may have too: one package did not build while another ran, or it was stopped midway. */
async function jobBesideFailures(
  run: Run,
  found: readonly Investigation[],
  extensions: Extensions,
): Promise<Investigation[]> {
  const didNotBuild = run.tests.suiteFailures.length > 0;
  const wasStopped = run.at().job.podTrouble || found.some(({ attempt }) => attempt?.failure.state === 'interrupted');
  if (!didNotBuild && !wasStopped) return [];
  const job = await conclude(await briefWithoutTest('job', run), extensions);
  // A failed command at the end of the log is only the runner reporting those tests.
  const verdicts = job.verdicts.filter(({ cause }) => didNotBuild || /job-timeout|pod-lost/.test(cause.kind.code));
  return verdicts.length > 0 ? [{ ...job, verdicts }] : [];
}

/** Every failure of a run, the first real one first, and flaked attempts too. */
export async function investigate(run: Run, extensions: Extensions = {}): Promise<Investigation[]> {
  const briefs = await Promise.all([
    ...run.waits.map((wait) => briefOfWait(wait, run)),
    ...run.tests.failed.map((test) => briefOfTest(test, run, extensions)),
  ]);
  const found = await Promise.all(
    briefs.filter((brief) => brief !== undefined).map((brief) => conclude(brief, extensions)),
  );

  const isRealFailure = ({ attempt }: Investigation): boolean =>
    attempt?.test.status !== 'flaked' && attempt?.failure.state !== 'interrupted';
  if (!found.some(isRealFailure)) return [...(await investigateWithoutTest(run, extensions)), ...found];
  return [...found, ...(await jobBesideFailures(run, found, extensions))];
}
