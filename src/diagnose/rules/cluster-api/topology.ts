import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { deletionHook, paused } from '../../causes/object.ts';
import { referencesOf } from '../../references.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';
import { ask } from './machine-parts.ts';

const HOLDS = [
  {
    sign: /^.*(?:hooks are blocking upgrade|hook "\w+Upgrade" is blocking).*$/m,
    kind: deletionHook,
    fix: "Have the hook's owner release it: its Runtime Extension, or whoever set the annotation.",
  },
  {
    sign: /^.*upgrade to version \S+ deferred.*$/m,
    kind: paused,
    fix: "Remove the defer-upgrade or hold-upgrade-sequence annotation from the Cluster's topology.",
  },
];

/** Why a Cluster's topology is not passed on to its parts, where that is no error of the Cluster's own. */
export const topology = defineRule({
  name: 'topology',
  answers: ['reconciled'],
  kinds: ['Cluster'],
  causes: [deletionHook, paused],
  async apply({ subject: cluster, window }, { objects }): Promise<Finding | undefined> {
    const condition = conditionOf(cluster, 'TopologyReconciled');
    if (condition?.verdict !== 'bad' || cluster.deletingSince) return undefined;
    if (condition.reason === 'ClusterClassNotReconciled') {
      const named = referencesOf(cluster).find(({ ref }) => ref.kind === 'ClusterClass');
      const clusterClass = named && (await objects.get(named.ref));
      return {
        links: [{ claim: `${cluster.title} waits for its ClusterClass`, evidence: [condition.cite()], about: cluster }],
        next: ask(window, 'reconciled', clusterClass),
      };
    }
    const hold = HOLDS.find(({ sign }) => sign.test(condition.message));
    if (!hold) return undefined;
    const why = hold.sign.exec(condition.message)?.[0].replace(/^\s*\* /, '') ?? '';
    const claim = `The upgrade of ${cluster.title} is held: ${gist(why)}`;
    return {
      links: [{ claim, evidence: [condition.cite()], about: cluster }],
      cause: {
        kind: hold.kind,
        summary: `${claim}.`,
        culprit: cluster,
        topic: 'upgrade',
        fix: hold.fix,
        pace: 'stuck',
      },
    };
  },
});
