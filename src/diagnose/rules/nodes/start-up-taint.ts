import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { notInitialized } from '../../causes/node.ts';
import { isConditionTaint, isStartUpTaint } from '../../classify/taints.ts';
import { machineOfNode } from '../../machines.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';
import { hadPod, mayHidePods } from './undumped-pods.ts';

const CLOUD_TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';
const CLUSTER_API_TAINT = 'node.cluster.x-k8s.io/uninitialized';
const AVOID = 'A toleration for the taint: it hides the broken Node, and whatever needs the Node set up still fails.';
const NOT_INSTALLED =
  'The Pod and log of whatever should remove the taint. None is in the dump, so it may not be installed.';
const NOT_COLLECTED =
  "The Pod that should remove the taint (on Azure, cloud-node-manager) and its Events, and the Node's kubelet and containerd logs.";

/** Matches the Pods that remove a taint. An add-on's taint is in its own domain, as in `node.cilium.io/…`. */
function removerPattern(taint: string): RegExp {
  if (taint === CLOUD_TAINT) return /cloud-node-manager|cloud-controller|cloud-provider|\b(?:ccm|cpi)\b/;
  const words = (taint.split('/')[0] ?? '')
    .split('.')
    .filter((word) => /^[a-z0-9-]+$/.test(word) && !/^(?:node|io|sh|com|k8s|kubernetes|aws|csi)$/.test(word));
  return new RegExp(words.join('|') || '^$');
}

async function removersOf(node: Resource, taint: string, { objects }: Evidence): Promise<Resource[]> {
  const pattern = removerPattern(taint);
  const pods = (await objects.beside(node).list({ kind: 'Pod' })).filter(
    (pod) =>
      pattern.test(pod.name) ||
      pod.field('spec.containers').items.some((container) => pattern.test(container.key('image').text ?? '')),
  );
  // An agent that runs on every node serves only its own.
  const perNode = (pod: Resource): boolean =>
    /node-manager/.test(pod.name) ||
    (taint !== CLOUD_TAINT && pod.field('metadata.ownerReferences').key(0).key('kind').text === 'DaemonSet');
  const own = pods.filter((pod) => perNode(pod) && pod.field('spec.nodeName').text === node.name);
  return own.length > 0 ? own : pods.filter((pod) => !perNode(pod));
}

async function errorsOf(
  removers: Resource[],
  node: Resource,
  tainted: Link,
  window: Span,
  { logs }: Evidence,
): Promise<Finding[]> {
  const files = removers.flatMap((pod) => logs.files({ pod: pod.name }));
  const last = (await logs.search(files, { containing: node.name, where: ({ level }) => level === 'error' })).at(-1);
  if (!last) return [];
  const failing: Link = {
    claim: `${last.file.pod} fails to initialize it: ${gist(last.text)}`,
    evidence: [last.cite()],
  };
  return [
    {
      links: [tainted, failing],
      next: { about: 'error', subject: node, text: last.text, citation: last.cite(), window },
      avoid: [AVOID],
    },
  ];
}

export const startUpTaint = defineRule({
  name: 'start-up-taint',
  answers: ['untainted'],
  causes: [notInitialized],
  async apply({ subject: node, taint, window }, evidence): Promise<Finding[] | Finding | undefined> {
    // The cause for pressure has a warning of its own against a toleration.
    const avoid = taint.endsWith('-pressure') ? [] : [AVOID];
    if (isConditionTaint(taint)) return { links: [], next: { about: 'ready', subject: node, window }, avoid };
    const field = node.field('spec.taints').items.find((one) => one.key('key').text === taint);
    if (!field || !isStartUpTaint(taint)) return undefined;
    const tainted: Link = {
      claim: `${node.title} still has the taint ${taint}`,
      evidence: [field.key('key').cite()],
      about: node,
    };
    const removers = await removersOf(node, taint, evidence);
    const broken = removers.filter((pod) => notReadyLink(pod, window));
    const machine = taint === CLUSTER_API_TAINT ? await machineOfNode(node, evidence.objects) : undefined;
    const isUndumped =
      removers.length === 0 &&
      !machine &&
      ((await hadPod(node, removerPattern(taint), evidence)) || (await mayHidePods(node, window, evidence)));
    const remover =
      taint === CLOUD_TAINT
        ? 'its cloud provider'
        : machine
          ? "Cluster API's Machine controller"
          : 'its start-up agent';
    const unexplained: Finding = {
      links: [tainted],
      closing: broken.flatMap((pod) => notReadyLink(pod, window) ?? []).slice(0, 1),
      next: machine ? ({ about: 'reconciled', subject: machine, window } satisfies Question) : undefined,
      cause: {
        kind: notInitialized,
        summary: `${node.title} registered, but ${remover} never initialized it: the taint ${taint} stays.`,
        culprit: node,
        topic: taint,
        pace: 'stuck',
        general: true,
        // Whatever keeps the remover down is the cause, even where the artifacts do not show it.
        lead: broken.length > 0 || isUndumped,
      },
      missing:
        removers.length > 0 || machine
          ? broken.map((pod) => `The Events and logs of ${pod.title}, and its Node's kubelet and containerd logs.`)
          : [
              !isUndumped && (await evidence.objects.beside(node).collected('Pod', 'kube-system'))
                ? NOT_INSTALLED
                : NOT_COLLECTED,
            ],
    };
    const throughPods = broken.map(
      (pod): Finding => ({
        links: [
          tainted,
          { claim: `${pod.title} is what removes that taint`, evidence: [pod.cite()], about: pod, inferred: true },
        ],
        next: { about: 'ready', subject: pod, window },
        avoid: [AVOID],
      }),
    );
    return [...throughPods, ...(await errorsOf(removers, node, tainted, window, evidence)), unexplained];
  },
});
