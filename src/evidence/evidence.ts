import type { Citation } from '../formats/citation.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import type { HostedRun } from '../sources/source.ts';
import type { Logs } from './logs/logs.ts';
import type { Objects } from './objects/objects.ts';
import type { ObjectRef, Resource } from './objects/resource.ts';

export type RunFacts = Partial<HostedRun>;

export type KubeEvent = {
  about: ObjectRef;
  type?: string;
  reason: string;
  message: string;
  first?: number;
  last?: number;
  count: number;
  cite(): Citation;
};

export type Events = {
  /** Oldest first. Those of an earlier object with the same name are left out. */
  about(object: ObjectRef | Resource): Promise<KubeEvent[]>;
  /** All of a namespace, or of the run, including those of objects that are gone. */
  all(namespace?: string): Promise<KubeEvent[]>;
};

/** All that a rule may see of one run. */
export type Evidence = {
  run: RunFacts;
  tests: readonly TestResult[];
  objects: Objects;
  events: Events;
  logs: Logs;
};
