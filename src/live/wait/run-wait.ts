import { formatDuration } from '../../formats/go-duration.ts';
import { InputError } from '../../sources/input-error.ts';
import { Client } from '../api/client.ts';
import type { Access, ClusterOptions } from '../api/kubeconfig.ts';
import { loadAccess } from '../api/kubeconfig.ts';
import { now, within } from '../clock.ts';
import type { Duration } from '../duration.ts';
import { milliseconds } from '../duration.ts';
import { explainSnapshot } from '../snapshot.ts';
import type { Check, Verdict } from './check.ts';
import { diagnosisText } from './diagnosis-text.ts';
import { untilHopeless } from './early-stop.ts';
import type { Observation } from './observations.ts';
import { Observations, oneLine } from './observations.ts';
import type { Findings } from './post-mortem.ts';
import { noteInRecording, saveArtifacts, snapshotFor } from './post-mortem.ts';
import { View } from './view.ts';
import type { CallSite, WaitFailure } from './wait-error.ts';
import { WaitError } from './wait-error.ts';
import type { FailedWait, Question } from './wait-file.ts';
import { Wakeup } from './wakeup.ts';

export type WaitOptions = ClusterOptions & {
  /** Five minutes by default. 0 looks once. */
  timeout?: Duration;
  /** Stop in a state that cannot recover, such as a failed Job or a tag that does not exist. On by default. */
  failFast?: boolean;
  /** On failure, leave a dump that `explain` reads in a new folder here. */
  artifacts?: string;
  /** Rejects the wait with the signal's reason, without a diagnosis. */
  signal?: AbortSignal;
  /** Called each time what the wait sees changes. */
  onProgress?: (observation: Observation) => void;
};

export type WaitResult = { goal: string; seen: string; elapsed: number };

type Ending = { reason: WaitFailure['reason'] | 'met'; verdict: Verdict; question?: Question; findings?: Findings };
type Run = { check: Check; access: Access; options: WaitOptions; observations: Observations };

const FIRST_LOOK_LIMIT = 5000;
const RETRY_INTERVAL = 500;
// A server that has just started refuses, and lacks its CRDs, for a moment.
const REFUSAL_GRACE = 1500;
const ENDINGS = { met: 'met', broken: 'changed', hopeless: 'hopeless' } as const;

function failedWait({ check, observations }: Run, reason: WaitFailure['reason'], question: Question): FailedWait {
  const startedAt = check.history?.().since || observations.startedAt;
  return { ...question, message: headlineOf(check, reason, observations), startedAt, failedAt: now() };
}

function headlineOf({ goal }: Check, reason: WaitFailure['reason'], { elapsed }: Observations): string {
  const opening = reason === 'timeout' ? 'Timed out' : reason === 'hopeless' ? 'Gave up' : 'Failed';
  return oneLine(`${opening} after ${formatDuration(elapsed)} waiting for ${goal}`);
}

async function diagnose({ check, access }: Run, wait: FailedWait, signal?: AbortSignal): Promise<Findings> {
  const snapshot = await snapshotFor(access, wait, check.history?.().changes ?? [], signal);
  return { snapshot, report: await explainSnapshot(`the cluster ${access.cluster.name}`, snapshot) };
}

/** Judges the check again at each change, until that or the timeout ends the wait. */
async function judgeUntilOver(run: Run, client: Client, timeout: number): Promise<Ending> {
  const { check, observations } = run;
  const { failFast = true } = run.options;
  const wakeup = new Wakeup();
  const view = new View(client, () => wakeup.ring());
  let deadline = timeout;
  const left = (): number => deadline - observations.elapsed;
  let verdict: Verdict = { state: 'pending', seen: `no answer from ${client.server}` };
  let question: Question | undefined;
  let refusal: { error: InputError; at: number } | undefined;
  let findings: Findings | undefined;
  let isGuarded = !failFast || check.history !== undefined;

  async function judge(): Promise<Verdict> {
    try {
      const judged = await check.judge(view);
      refusal = undefined;
      return judged;
    } catch (error) {
      refusal = error instanceof InputError ? { error, at: refusal?.at ?? now() } : undefined;
      return { state: 'pending', seen: (error as Error).message, judgeAgainAt: now() + RETRY_INTERVAL };
    }
  }

  async function guard(first: Question): Promise<void> {
    const ask = (): Promise<Findings> => diagnose(run, failedWait(run, 'hopeless', question ?? first), client.signal);
    findings = await untilHopeless(view, first.target.namespace, ask);
    wakeup.ring();
  }

  for (;;) {
    // If the connection drops during a long hold, it gets the whole timeout to come back.
    if (verdict.state === 'holding') deadline = observations.elapsed + timeout;
    const patience = Math.max(left(), FIRST_LOOK_LIMIT - observations.elapsed, RETRY_INTERVAL);
    verdict = (await within(patience, judge(), client.signal)) ?? verdict;
    run.options.signal?.throwIfAborted();
    if (refusal && (now() - refusal.at >= REFUSAL_GRACE || left() <= 0)) throw refusal.error;
    question = verdict.question ?? question;
    const { state } = verdict;
    if (state !== 'met' && !refusal) observations.add(verdict.seen);

    if (state === 'met' || state === 'broken' || (state === 'hopeless' && failFast)) {
      return { reason: ENDINGS[state], verdict, question };
    }
    if (findings) return { reason: 'hopeless', verdict, question, findings };
    if (state !== 'holding' && left() <= 0) return { reason: 'timeout', verdict, question };
    if (question && !isGuarded) {
      isGuarded = true;
      guard(question);
    }
    const untilAsked = (verdict.judgeAgainAt ?? Number.POSITIVE_INFINITY) - now();
    await wakeup.next(state === 'holding' ? untilAsked : Math.min(untilAsked, left()), client.signal);
  }
}

/** Trouble in here is added to the failure, and never takes its place. */
async function explainFailure(run: Run, wait: FailedWait, known?: Findings): Promise<Partial<WaitFailure>> {
  const { artifacts: parent, signal } = run.options;
  const failure: Partial<WaitFailure> = {};
  const details: string[] = [];
  try {
    noteInRecording(wait);
    const { report, snapshot } = known ?? (await diagnose(run, wait, signal));
    failure.report = report;
    details.push(await diagnosisText(report));
    failure.artifacts = parent && saveArtifacts(parent, wait, snapshot);
    if (failure.artifacts) details.push(`Artifacts: ${failure.artifacts}`);
  } catch (error) {
    signal?.throwIfAborted();
    details.push(`No ${failure.report ? 'artifacts' : 'diagnosis'}. ${oneLine((error as Error).message)}`);
  }
  return { ...failure, details: details.join('\n\n') };
}

export async function runWait(check: Check, options: WaitOptions, callSite: CallSite): Promise<WaitResult> {
  const timeout = milliseconds(options.timeout ?? '5m', 'timeout');
  const run = { check, options, access: loadAccess(options), observations: new Observations(options.onProgress) };
  const { observations } = run;
  const client = new Client(run.access, options.signal);
  const { reason, verdict, question, findings } = await judgeUntilOver(run, client, timeout).finally(() =>
    client.close(),
  );
  if (reason === 'met') return { goal: check.goal, seen: oneLine(verdict.seen), elapsed: observations.elapsed };

  const wait = question && failedWait(run, reason, question);
  const headline = findings?.report.failures[0]?.message ?? wait?.message ?? headlineOf(check, reason, observations);
  const explained = wait && (await explainFailure(run, wait, findings));
  throw new WaitError({ ...explained, reason, headline, observations }, callSite);
}
