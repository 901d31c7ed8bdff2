import type { Diagnosis, Report } from '../../report/schema.ts';
import type { Observation, Observations } from './observations.ts';

export type WaitFailure = {
  /** `hopeless`: it stopped early in a state that cannot recover. `changed`: something did not hold. */
  reason: 'timeout' | 'hopeless' | 'changed' | 'attempts';
  headline: string;
  observations: Observations;
  report?: Report;
  artifacts?: string;
  /** What follows the observations in the message. */
  details?: string;
  cause?: unknown;
};

/** A wait that was not met. Its message has the diagnosis, and its stack begins at the line that called the wait. */
export class WaitError extends Error {
  override name = 'WaitError';
  readonly reason: WaitFailure['reason'];
  /** The message's first line. */
  readonly headline: string;
  readonly observations: Observation[];
  /** The most likely cause, if the cluster showed one. */
  readonly diagnosis: Diagnosis | undefined;
  /** Missing if the cluster could not be read. */
  declare readonly report: Report | undefined;
  /** The folder that was written, if one was asked for. */
  readonly artifacts: string | undefined;

  constructor({ reason, headline, observations, report, artifacts, details, cause }: WaitFailure, callSite: CallSite) {
    super([`${headline}\n${observations}`, details].filter(Boolean).join('\n\n'), cause === undefined ? {} : { cause });
    this.reason = reason;
    this.headline = headline;
    this.observations = observations.list;
    this.diagnosis = report?.failures[0]?.diagnoses[0];
    this.artifacts = artifacts;
    // Not enumerable, or test runners would print it whole below the message that already sums it up.
    Object.defineProperty(this, 'report', { value: report });
    for (const key of ['headline', 'observations', 'diagnosis'])
      Object.defineProperty(this, key, { enumerable: false });
    this.stack = `${this.name}: ${this.message}${callSite.frames}`;
  }
}

export type CallSite = { frames: string };

/** The stack above `entry`. It has to be taken before the first await. */
export function callSiteOf(entry: (...args: never[]) => unknown): CallSite {
  const holder = { stack: '' };
  Error.captureStackTrace(holder, entry);
  return { frames: holder.stack.replace(/^.*/, '') };
}
