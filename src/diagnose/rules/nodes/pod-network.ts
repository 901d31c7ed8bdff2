import type { Evidence } from '../../../evidence/evidence.ts';
import { pullsOnNode } from '../../../evidence/logs/pulls.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { nodeUnhealthy } from '../../causes/node.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, notReadyLink } from '../../window.ts';
import { hadPod } from './undumped-pods.ts';

const CNI_IMAGE =
  /kindnet|calico[/-]node|cilium|flannel|weave|antrea|kube-router|canal|aws-node|amazon-k8s-cni|azure-cn[is]|kube-ovn|ovn-kube/;

/** The field that shows a Pod spec to be a network plugin's: it writes the host's CNI configuration, or is a known one. */
function cniMarkOf(spec: Field): Field | undefined {
  const paths = spec.key('volumes').items.map((volume) => volume.field('hostPath.path'));
  const images = spec.key('containers').items.map((container) => container.key('image'));
  return paths.find(({ text }) => text?.includes('/cni')) ?? images.find(({ text = '' }) => CNI_IMAGE.test(text));
}

/** For a Node that has healed, its kubelet's log may still say what it lacked. */
async function lackedNetwork(node: Resource, window: Span, { logs }: Evidence): Promise<Link[]> {
  if (conditionOf(node, 'Ready')?.verdict !== 'good') return [];
  const last = (
    await logs.search(logs.ofNode(node.name, 'kubelet'), { containing: 'NetworkPluginNotReady', ...window })
  ).at(-1);
  return last ? [{ claim: 'Until then it had no CNI', evidence: [last.cite('NetworkPluginNotReady')] }] : [];
}

async function withoutPlugin(node: Resource, window: Span, evidence: Evidence): Promise<Finding | undefined> {
  const { objects, logs } = evidence;
  const ready = conditionOf(node, 'Ready');
  const here = objects.beside(node);
  if (!ready || ready.verdict === 'good') return undefined;
  if (!(await here.collected('Pod', 'kube-system')))
    return { links: [], missing: [`The Pods on ${node.name}, to tell why its network plugin is not running.`] };
  const daemonSets = (await here.list({ kind: 'DaemonSet' })).filter((one) =>
    cniMarkOf(one.field('spec.template.spec')),
  );
  // A plugin may also ship a DaemonSet for another operating system, which rightly wants no Pods.
  const inUse = daemonSets.filter((one) => one.field('status.desiredNumberScheduled').number !== 0);
  const wasPulled = (await pullsOnNode(node.name, logs)).some(({ image }) => CNI_IMAGE.test(image));
  const isUndumped = wasPulled || (await hadPod(node, CNI_IMAGE, evidence));
  const addOns = await objects.list({
    kind: 'ClusterResourceSet',
    namespace: node.annotations['cluster.x-k8s.io/cluster-namespace'] ?? '-',
  });
  return {
    links: [{ claim: 'No Pod of a network plugin is on it', evidence: [], inferred: true }],
    next: [...(inUse.length > 0 ? inUse : daemonSets), ...addOns].map(
      (subject): Question => ({ about: 'ready', subject, window }),
    ),
    cause: {
      kind: nodeUnhealthy,
      summary: `${node.title} is not Ready because no network plugin (CNI) runs on it.`,
      culprit: node,
      topic: 'no CNI',
      fix: 'Install a network plugin, and check that its DaemonSet selects and tolerates this Node.',
      pace: 'stuck',
      // Every healthy node lacks a network at first.
      lead: isUndumped || window.to - (ready.since ?? window.to) < Math.min(60_000, lengthOf(window) / 2),
    },
    missing: isUndumped ? [`The Pod of the network plugin on ${node.name}: there was one, and the dump lacks it.`] : [],
  };
}

export const podNetwork = defineRule({
  name: 'pod-network',
  answers: ['networked'],
  causes: [nodeUnhealthy],
  async apply({ subject: node, window }, evidence) {
    const pods = await evidence.objects.beside(node).list({ kind: 'Pod', linkedTo: node.name });
    const plugins = pods.filter((pod) => cniMarkOf(pod.key('spec')));
    if (plugins.length === 0) return withoutPlugin(node, window, evidence);
    const context = await lackedNetwork(node, window, evidence);
    const readySince = conditionOf(node, 'Ready')?.since ?? 0;
    return plugins
      .filter(
        (pod) => notReadyLink(pod, window) || Math.abs(readySince - (conditionOf(pod, 'Ready')?.since ?? 0)) < 60_000,
      )
      .map((pod): Finding => {
        const role: Link = {
          claim: `${pod.title} provides that Node's network`,
          evidence: [(cniMarkOf(pod.key('spec')) ?? pod).cite()],
          about: pod,
        };
        return { links: context.length > 0 ? context : [role], next: { about: 'ready', subject: pod, window } };
      });
  },
});
