import type { KubeObject } from '../../api/list.ts';
import type { ChangeType } from '../../api/watch.ts';
import { now } from '../../clock.ts';
import type { Change } from '../../record/change-line.ts';

const MOST_CHANGES = 200;

/** The latest version of each object, and the recent changes to those that count, each with the version before it. */
export class ChangeHistory {
  readonly latest = new Map<string | undefined, Change>();
  #recent: { before: Change | undefined; change: Change }[] = [];

  /** `counts` is asked about both versions, since a change can be the loss of an owner. */
  note(type: ChangeType, object: KubeObject, counts: (object: KubeObject) => boolean): void {
    const change = { at: now(), type, object };
    const before = this.latest.get(object.metadata.uid);
    if (type === 'DELETED') this.latest.delete(object.metadata.uid);
    else this.latest.set(object.metadata.uid, change);
    if (counts(object) || (before && counts(before.object))) this.#recent.push({ before, change });
    if (this.#recent.length > MOST_CHANGES) this.#recent.shift();
  }

  get changes(): Change[] {
    return this.#recent.map(({ change }) => change);
  }

  forgetChanges(): void {
    this.#recent = [];
  }

  /** The changes, after the versions that they began from, which are dated just before the time that changes count. */
  withBaseline(countedFrom: number): { since: number; changes: Change[] } {
    const { changes } = this;
    const since = this.#recent.length < MOST_CHANGES ? countedFrom : (changes[0]?.at ?? countedFrom);
    const baseline = this.#recent.flatMap(({ before }): Change[] =>
      before && !changes.includes(before) ? [{ ...before, type: 'ADDED', at: Math.min(before.at, since - 1) }] : [],
    );
    return { since, changes: [...baseline.sort((a, b) => a.at - b.at), ...changes] };
  }
}

const VERBS = { ADDED: 'was created', MODIFIED: 'changed', DELETED: 'was deleted' };

export const describeChange = ({ type, object }: Change): string =>
  `${object.kind} ${object.metadata.name} ${VERBS[type]}`;
