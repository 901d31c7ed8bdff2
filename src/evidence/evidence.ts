import type { Citation } from '../formats/citation.ts';
import type { SuiteFailure } from '../formats/tests/test-report.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import type { HostedRun } from '../sources/source.ts';
import type { Events } from './events.ts';
import type { Logs } from './logs/logs.ts';
import type { Objects } from './objects/objects.ts';

export type RunFacts = Partial<HostedRun>;

/** The CI job around the tests. */
export type Job = {
  /** Its console logs, without colour or CI prefixes. */
  logs(): readonly { path: string; lines: readonly Citation[] }[];
  /** The CI pod itself was evicted, killed or lost. */
  podTrouble?: { reason: string; message: string; citation: Citation };
  cloneFailure?: Citation;
  /** Failures outside every test, such as a package that did not build. */
  suiteFailures: readonly SuiteFailure[];
};

/** All that a rule may see of one run, as of the moment of one failure. */
export type Evidence = {
  run: RunFacts;
  /** Where the source holds several jobs: the folder of the one that this is limited to. */
  folder?: string;
  job: Job;
  tests: readonly TestResult[];
  objects: Objects;
  events: Events;
  logs: Logs;
};
