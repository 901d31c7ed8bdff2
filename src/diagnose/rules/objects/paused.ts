import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { paused } from '../../causes/object.ts';
import { CLUSTER_API, clusterOf, isClusterApi } from '../../machines.ts';
import { defineRule } from '../../rule.ts';
import { shellWord } from '../../wording.ts';

function pauseOn(resource: Resource): Field | undefined {
  const flag = ['spec.paused', 'spec.suspend'].map((path) => resource.field(path)).find(({ value }) => value === true);
  const annotation = resource.field('metadata.annotations').key(`${CLUSTER_API}/paused`);
  return flag ?? (annotation.exists ? annotation : undefined);
}

export const pausedRule = defineRule({
  name: 'paused',
  answers: ['reconciled'],
  causes: [paused],
  async apply({ subject, window }, { objects }) {
    const cluster = isClusterApi(subject) ? await clusterOf(subject, objects) : undefined;
    const culprit = [cluster?.field('spec.paused').value === true ? cluster : undefined, subject].find(
      (one) => one && pauseOn(one),
    );
    const field = culprit && pauseOn(culprit);
    // A move after the failure pauses the Cluster too.
    if (!culprit || !field || (conditionOf(culprit, 'Paused')?.since ?? 0) > window.to) return undefined;
    return {
      links: [{ claim: `${culprit.title} is paused`, evidence: [field.cite()], about: culprit }],
      cause: {
        kind: paused,
        summary: `${culprit.title} is paused, so no controller acts on ${culprit === subject ? 'it' : subject.title}.`,
        culprit,
        topic: culprit.kind,
        fix:
          culprit.kind === 'Deployment'
            ? `Resume it: kubectl rollout resume ${shellWord(`deployment/${culprit.name}`)} -n ${shellWord(culprit.namespace)}`
            : undefined,
        pace: 'stuck',
      },
    };
  },
});
