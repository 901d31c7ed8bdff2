// For the user's own checks, which cannot be watched.
import { formatDuration } from '../formats/go-duration.ts';
import { InputError } from '../sources/input-error.ts';
import { pause, within } from './clock.ts';
import type { Duration } from './duration.ts';
import { milliseconds } from './duration.ts';
import type { Observation } from './wait/observations.ts';
import { Observations } from './wait/observations.ts';
import type { CallSite, WaitFailure } from './wait/wait-error.ts';
import { callSiteOf, WaitError } from './wait/wait-error.ts';

/** Fails by throwing or by returning `false`. The signal aborts when its result is no longer wanted. */
export type Probe<Value> = (signal: AbortSignal) => Value | Promise<Value>;

type SharedOptions = {
  /** What is being checked, for the message. */
  description?: string;
  signal?: AbortSignal;
  onProgress?: (observation: Observation) => void;
};
export type EventuallyOptions = SharedOptions & { timeout?: Duration; interval?: Duration };
export type ConsistentlyOptions = SharedOptions & { for?: Duration; interval?: Duration };
export type RetryOptions = SharedOptions & {
  /** In all, the first included. Three by default. */
  attempts?: number;
  /** Before the second attempt, a second by default. It doubles each time, up to `maxDelay`. */
  delay?: Duration;
  maxDelay?: Duration;
  /** An error for which this is false is thrown at once. */
  retryIf?: (error: unknown) => boolean;
};

type Outcome<Value> = { passed: true; value: Value } | { passed: false; seen: string; error?: unknown };

/** A check that hangs has not held. */
const SLOWEST_LOOK = 30_000;

const failedWith = (error: unknown): Outcome<never> => ({
  passed: false,
  seen: error instanceof Error ? error.message : String(error),
  error,
});

/** Undefined if the probe outlasts the limit. */
async function look<Value>(
  probe: Probe<Value>,
  limit: number,
  signal?: AbortSignal,
): Promise<Outcome<Value> | undefined> {
  signal?.throwIfAborted();
  const unwanted = new AbortController();
  const outcome = (async (): Promise<Outcome<Value>> => ({ passed: true, value: await probe(unwanted.signal) }))();
  const result = await within(limit, outcome.catch(failedWith), signal);
  if (!result) unwanted.abort(signal?.reason);
  signal?.throwIfAborted();
  return result;
}

const falseFails = <Value>(outcome: Outcome<Value> | undefined): Outcome<Value> | undefined =>
  outcome?.passed && outcome.value === false ? { passed: false, seen: 'the check returned false' } : outcome;

function fail(
  reason: WaitFailure['reason'],
  headline: string,
  observations: Observations,
  cause: unknown,
  callSite: CallSite,
): never {
  throw new WaitError({ reason, headline, observations, cause }, callSite);
}

/** Calls the check, never twice at once, until it passes. Resolves with what it returned. */
export async function eventually<Value>(
  probe: Probe<Value>,
  options: EventuallyOptions = {},
): Promise<Exclude<Value, false>> {
  const callSite = callSiteOf(eventually);
  const { description = 'the check to pass', signal } = options;
  const timeout = milliseconds(options.timeout ?? '1m', 'timeout');
  const interval = milliseconds(options.interval ?? 250, 'interval');
  const observations = new Observations(options.onProgress);
  let cause: unknown;
  do {
    // The last look gets a moment too, so that the message has its result and not just that it was cut off.
    const outcome = falseFails(await look(probe, Math.max(timeout - observations.elapsed, interval), signal));
    if (outcome?.passed) return outcome.value as Exclude<Value, false>;
    observations.add(outcome?.seen ?? 'the check had not returned');
    cause = outcome ? outcome.error : cause;
    await pause(Math.min(interval, timeout - observations.elapsed), signal);
    signal?.throwIfAborted();
  } while (observations.elapsed < timeout);
  const headline = `Timed out after ${formatDuration(observations.elapsed)} waiting for ${description}`;
  return fail('timeout', headline, observations, cause, callSite);
}

/** Calls the check again and again for a time, and rejects the first time that it fails. */
export async function consistently(probe: Probe<unknown>, options: ConsistentlyOptions = {}): Promise<void> {
  const callSite = callSiteOf(consistently);
  const { description = 'the check', signal } = options;
  const hold = milliseconds(options.for ?? '10s', 'time to hold');
  const interval = milliseconds(options.interval ?? 250, 'interval');
  const observations = new Observations(options.onProgress);
  for (;;) {
    const isLast = observations.elapsed >= hold;
    const outcome = falseFails(await look(probe, Math.max(hold, SLOWEST_LOOK), signal));
    observations.add(outcome?.passed ? 'the check passed' : (outcome?.seen ?? 'the check had not returned'));
    if (!outcome?.passed) {
      const headline = `Failed after ${formatDuration(observations.elapsed)}: ${description} was to hold for ${formatDuration(hold)}`;
      fail('changed', headline, observations, outcome?.error, callSite);
    }
    if (isLast) return;
    await pause(Math.min(interval, hold - observations.elapsed), signal);
  }
}

/** Runs an action again when it throws, with a growing delay between attempts and none after the last. */
export async function retry<Value>(
  action: (signal: AbortSignal, attempt: number) => Value | Promise<Value>,
  options: RetryOptions = {},
): Promise<Value> {
  const callSite = callSiteOf(retry);
  const { description = 'the action', attempts = 3, retryIf, signal } = options;
  if (!(attempts >= 1)) throw new InputError('The number of attempts must be at least 1.');
  const [delay, maxDelay] = [
    milliseconds(options.delay ?? '1s', 'delay'),
    milliseconds(options.maxDelay ?? '30s', 'delay'),
  ];
  const observations = new Observations(options.onProgress);
  for (let attempt = 1; ; attempt++) {
    const outcome = await look((unwanted) => action(unwanted, attempt), Number.POSITIVE_INFINITY, signal);
    if (outcome?.passed) return outcome.value;
    if (retryIf && !retryIf(outcome?.error)) throw outcome?.error;
    observations.add(`attempt ${attempt} of ${attempts}: ${outcome?.seen}`);
    if (attempt + 1 > attempts) {
      const headline = `Gave up on ${description} after ${attempt} ${attempt === 1 ? 'attempt' : 'attempts'}`;
      fail('attempts', headline, observations, outcome?.error, callSite);
    }
    await pause(Math.min(delay * 2 ** (attempt - 1), maxDelay), signal);
  }
}
