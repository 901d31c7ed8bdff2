import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { controlPlaneUnreachable } from '../../causes/controller.ts';
import { CLUSTER_API, clusterOf, isOfControlPlane } from '../../machines.ts';
import { defineRule } from '../../rule.ts';
import { shareOf } from '../../window.ts';
import { clock } from '../../wording.ts';
import { ask } from './machine-parts.ts';

/** Once a control plane has been up, a failing probe is a fault of its own: no Node can join, or be seen. */
export const unreachableCluster = defineRule({
  name: 'unreachable-cluster',
  answers: ['reconciled'],
  kinds: ['Cluster', 'Machine'],
  general: true,
  causes: [controlPlaneUnreachable],
  async apply({ subject, window }, { objects }) {
    const cluster = subject.group === CLUSTER_API ? await clusterOf(subject, objects) : undefined;
    const probe = cluster && conditionOf(cluster, 'RemoteConnectionProbe');
    if (!cluster || cluster.deletingSince || probe?.verdict !== 'bad' || !probe.since) return undefined;
    // The condition turns only after a grace period.
    const since = Date.parse(/last succeeded at (\S+Z)/.exec(probe.message)?.[1] ?? '') || probe.since;
    const wasUp = conditionOf(cluster, 'ControlPlaneInitialized')?.verdict === 'good';
    if (!wasUp || shareOf({ from: since, to: window.to }, window) < 0.25) return undefined;
    const claim = `The API server of ${cluster.title} has not answered since ${clock(since)}`;
    const machines = await objects.beside(cluster).list({ kind: 'Machine', namespace: cluster.namespace });
    const server = machines.find((one) => isOfControlPlane(one) && one.field('spec.clusterName').text === cluster.name);
    const node = server?.field('status.nodeRef.name').text;
    return {
      links: [{ claim, evidence: [probe.cite()], about: cluster }],
      next: ask(window, 'reconciled', await objects.follow(cluster, cluster.field('spec.infrastructureRef'))),
      cause: {
        kind: controlPlaneUnreachable,
        summary: `${claim}.`,
        culprit: node ? { kind: 'Node', name: node } : cluster,
        topic: 'api-server',
        pace: 'stuck',
        general: true,
      },
    };
  },
});
