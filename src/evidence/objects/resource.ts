import type { Citation } from '../../formats/citation.ts';
import type { FieldPath } from './field.ts';
import { Field } from './field.ts';

/** Names an object, which need not be in the artifacts. */
export type ObjectRef = { kind: string; name: string; namespace?: string; group?: string; cluster?: string };

/** One copy of a cluster's objects: a dump, or a stream of changes. */
export type Dump = {
  /** Usually its folder. */
  id: string;
  /** Empty where the artifacts do not name the cluster. */
  cluster: string;
  /**
   * `main` is taken when the test ends. `before` and `after` are extra dumps around it, such as the one after a
   * deletion timed out. A `stream` holds many versions of each object. `quoted` objects were printed in a log.
   */
  stage: 'before' | 'main' | 'after' | 'stream' | 'quoted';
};

export type Origin = {
  dump: Dump;
  /** Where a field is written, with the path starting at the object. */
  locate: (path: FieldPath) => Citation;
  /** When a recording saw this version. */
  seenAt?: number;
  /** This version is a stream's notice that the object is gone. */
  deleted?: boolean;
};

/** One version of one Kubernetes object. */
export class Resource extends Field {
  readonly group: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly origin: Origin;

  constructor(body: unknown, origin: Origin) {
    super(body, origin.locate);
    const apiVersion = this.key('apiVersion').text ?? '';
    this.group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
    this.kind = this.key('kind').text ?? '';
    this.namespace = this.field('metadata.namespace').text || undefined;
    this.name = this.field('metadata.name').text ?? '';
    this.origin = origin;
  }

  get cluster(): string {
    return this.origin.dump.cluster;
  }

  /** The same for every version of the object. */
  get id(): string {
    return `${this.cluster}/${this.group}/${this.kind}/${this.namespace ?? ''}/${this.name}`;
  }

  /** For a sentence: `Machine web-7x2k`. */
  get title(): string {
    return `${this.kind} ${this.name}`;
  }

  get labels(): Record<string, string> {
    return this.field('metadata.labels').strings;
  }

  get annotations(): Record<string, string> {
    return this.field('metadata.annotations').strings;
  }

  get createdAt(): number | undefined {
    return this.field('metadata.creationTimestamp').time;
  }

  /** `deletionTimestamp` is the end of the grace period, not its start. */
  get deletingSince(): number | undefined {
    const deadline = this.field('metadata.deletionTimestamp').time;
    return deadline && deadline - 1000 * (this.field('metadata.deletionGracePeriodSeconds').number ?? 0);
  }

  override cite(): Citation {
    return this.field('metadata.name').cite();
  }
}
