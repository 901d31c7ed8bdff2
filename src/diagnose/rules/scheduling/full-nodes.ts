import type { Resource } from '../../../evidence/objects/resource.ts';
import { portInUse } from '../../causes/container.ts';
import { noCpu, nodeAffinity, noMemory, noResource, podAffinity, tooManyPods } from '../../causes/schedule.ts';
import { volumeAttach } from '../../causes/volume.ts';
import { quantity } from '../../classify/quantity.ts';
import type { Rejection } from '../../classify/scheduler-messages.ts';
import type { CauseKind, Finding } from '../../rule.ts';
import { appOf, containersOf } from '../workloads/pods.ts';
import { unplaced } from './closed-nodes.ts';

/** The scheduler's later filters. A Node that fails one of these has passed every check of taints and labels. */
const LATE_FILTERS: [RegExp, CauseKind, string, string?][] = [
  [/existing pods anti-affinity/, podAffinity, "other Pods' anti-affinity keeps it off every Node that it could use"],
  [
    /pod (?:affinity\/)?anti-affinity/,
    podAffinity,
    'every Node that it could use runs a Pod that it must avoid',
    'affinity.podAntiAffinity',
  ],
  [/pod affinity/, podAffinity, 'no Node runs the Pods that it must be beside', 'affinity.podAffinity'],
  [/topology spread/, podAffinity, 'no Node meets its topology spread constraints', 'topologySpreadConstraints'],
  [
    /volume node affinity|PersistentVolume's node affinity|volume zone/,
    nodeAffinity,
    'its volume is tied to Nodes that it cannot use',
  ],
  [/max volume count/, volumeAttach, 'its Nodes can attach no more volumes'],
  [/Too many pods/, tooManyPods, 'every Node that it could use runs as many Pods as it allows'],
  [/free ports/, portInUse, 'its hostPort is taken on every Node that it could use'],
];

export const LATE_CAUSES: readonly CauseKind[] = [noCpu, noMemory, noResource, ...LATE_FILTERS.map(([, kind]) => kind)];

type Shortage = { finding: Finding; nodes: number; share: number };

function shortageOf(pod: Resource, resource: string, nodes: number, wanted: readonly Resource[]): Shortage {
  const amount = (field?: { text?: string }): number => quantity(field?.text);
  const requests = containersOf(pod)
    .map(({ spec }) => spec.field('resources.requests').key(resource))
    .filter(({ exists }) => exists)
    .sort((a, b) => amount(b) - amount(a));
  const [largest] = wanted
    .map((node) => node.field('status.allocatable').key(resource))
    .sort((a, b) => amount(b) - amount(a));
  const [request] = requests;
  const share = largest ? amount(request) / amount(largest) : 0;
  const asked = requests.length > 0 ? `${resource}=${requests.map(({ text }) => text).join('+')}` : resource;
  const why = `it requests ${asked}, and ${share > 1 ? `the largest Node has ${largest?.text ?? 'none'}` : 'no Node has that much free'}`;
  const kind = resource === 'cpu' ? noCpu : resource === 'memory' ? noMemory : noResource;
  const evidence = [request, share > 1 ? largest : undefined].flatMap((field) => (field ? [field.cite()] : []));
  const fix = `Lower the ${resource} request of ${appOf(pod)}, or add a Node with room for it.`;
  const links = request ? [{ claim: `I${why.slice(1)}`, evidence }] : [];
  return { finding: { links, cause: unplaced(kind, pod, why, fix) }, nodes, share };
}

/** Why the Nodes that were open to the Pod refused it. `isFinal`: opening another Node would not be the remedy. */
export function refusedByOpenNodes(
  pod: Resource,
  rejections: readonly Rejection[],
  wanted: readonly Resource[],
): { finding: Finding; isFinal: boolean } | undefined {
  const [shortage] = rejections
    .flatMap(({ reason, nodes }) => {
      const resource = /^Insufficient (\S+)/.exec(reason)?.[1];
      return resource ? [shortageOf(pod, resource, nodes, wanted)] : [];
    })
    .sort((a, b) => b.nodes - a.nodes || b.share - a.share);
  for (const [sign, kind, why, path] of LATE_FILTERS) {
    const rejection = rejections.find(({ reason }) => sign.test(reason));
    if (!rejection || (shortage && shortage.nodes > rejection.nodes)) continue;
    const rule = path ? pod.key('spec').field(path) : undefined;
    const links = rule?.exists ? [{ claim: `Its spec sets ${path}`, evidence: [rule.cite()] }] : [];
    const other =
      path === 'affinity.podAffinity' ? 'or start the Pods that it names' : 'run fewer replicas, or add Nodes';
    const fix = path && `Relax ${path} in ${appOf(pod)}, ${other}.`;
    return { finding: { links, cause: unplaced(kind, pod, why, fix) }, isFinal: kind === podAffinity };
  }
  return shortage && { finding: shortage.finding, isFinal: shortage.share > 1 };
}
