import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { kubeletDown } from '../../causes/node.ts';
import type { Finding, Link, Window } from '../../rule.ts';
import { clock } from '../../wording.ts';

/** A kubelet renews its Lease every 10 seconds, and takes a new Pod up at once. */
const OVERDUE = 30_000;

/** A sign that the kubelet had stopped by `since`, or `'alive'` for a sign that it had not. */
async function silenceOf(
  node: Resource,
  since: number,
  { objects, logs }: Evidence,
): Promise<Link | 'alive' | undefined> {
  const lease = await objects.beside(node).get({ kind: 'Lease', namespace: 'kube-node-lease', name: node.name });
  const renewed = lease?.field('spec.renewTime');
  const [file] = logs.files({ node: node.name, unit: 'kubelet' });
  const [last] = file ? await logs.tail(file, 1) : [];
  if (Math.max(renewed?.time ?? 0, last?.at ?? 0) > since + 2000) return 'alive';
  if (renewed?.time)
    return { claim: `Its Lease was last renewed at ${clock(renewed.time)}`, evidence: [renewed.cite()] };
  return last?.at ? { claim: `Its log ends at ${clock(last.at)}`, evidence: [last.cite()], inferred: true } : undefined;
}

/** A Node reads Ready for most of a minute after its kubelet stops. A Pod that nothing took up shows it sooner. */
export async function silentKubelet(
  pod: Resource,
  node: Resource,
  window: Window,
  evidence: Evidence,
): Promise<Pick<Finding, 'closing' | 'cause'> | undefined> {
  const bound = conditionOf(pod, 'PodScheduled')?.since;
  const isTakenUp = ['startTime', 'containerStatuses'].some((key) => pod.key('status').key(key).exists);
  if (!bound || isTakenUp || window.to - bound < OVERDUE) return undefined;
  const silence = await silenceOf(node, bound, evidence);
  if (silence === 'alive') return undefined;
  const claim = `The kubelet on ${node.name} has not taken the Pod up in ${formatDuration(window.to - bound)}`;
  return {
    closing: [{ claim, evidence: [pod.field('status.phase').cite()], inferred: true }, ...(silence ? [silence] : [])],
    cause: {
      kind: kubeletDown,
      summary: `The kubelet on ${node.name} has gone silent, though the Node still reads Ready.`,
      culprit: node,
      topic: 'node',
      pace: 'stuck',
      lead: !silence,
    },
  };
}
