import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { hasLabels, meetsRequirement } from '../../classify/selectors.ts';

const CORDON_TAINT = 'node.kubernetes.io/unschedulable';
export const CONTROL_PLANE_ROLE = /^node-role\.kubernetes\.io\/(?:control-plane|master)$/;

export const isControlPlaneNode = ({ labels }: Resource): boolean =>
  Object.keys(labels).some((key) => CONTROL_PLANE_ROLE.test(key)) || labels['kubernetes.io/role'] === 'master';

function tolerates(pod: Resource, taint: Record<string, string>): boolean {
  return pod.field('spec.tolerations').items.some(({ strings: { key, operator, value, effect } }) => {
    if (effect && effect !== taint.effect) return false;
    return operator === 'Exists'
      ? !key || key === taint.key
      : key === taint.key && (value ?? '') === (taint.value ?? '');
  });
}

export const untolerated = (pod: Resource, node: Resource): Field[] =>
  node
    .field('spec.taints')
    .items.filter(
      ({ strings: taint }) =>
        taint.effect !== 'PreferNoSchedule' && taint.key !== CORDON_TAINT && !tolerates(pod, taint),
    );

export const isCordonedFor = (pod: Resource, node: Resource): boolean =>
  node.field('spec.unschedulable').value === true && !tolerates(pod, { key: CORDON_TAINT, effect: 'NoSchedule' });

export const affinityTerms = (pod: Resource): Field[] =>
  pod.field('spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms').items;

export const fitsSelector = (pod: Resource, node: Resource): boolean =>
  hasLabels(pod.field('spec.nodeSelector').strings, node.labels);

function fitsAffinity(pod: Resource, node: Resource): boolean {
  const terms = affinityTerms(pod);
  const meets = (term: Field): boolean =>
    term.key('matchExpressions').items.every((one) => meetsRequirement(one, node.labels)) &&
    term.key('matchFields').items.every((one) => meetsRequirement(one, { 'metadata.name': node.name }));
  return terms.length === 0 || terms.some(meets);
}

/**
 * The Nodes that are there for ordinary Pods, and of those the ones that this Pod asks for.
 * A control plane that keeps Pods away is normal, so it counts only if the Pod asks for it or there is nothing else.
 */
export function placesFor(pod: Resource, nodes: readonly Resource[]): { usable: Resource[]; wanted: Resource[] } {
  const isReserved = (node: Resource): boolean =>
    isControlPlaneNode(node) &&
    (isCordonedFor(pod, node) ||
      untolerated(pod, node).some(({ strings }) => CONTROL_PLANE_ROLE.test(strings.key ?? '')));
  const isWanted = (node: Resource): boolean => fitsSelector(pod, node) && fitsAffinity(pod, node);
  const open = nodes.filter((node) => !isReserved(node));
  const usable = open.length > 0 ? open : [...nodes];
  if (usable.some(isWanted)) return { usable, wanted: usable.filter(isWanted) };
  const onlyExcludes = affinityTerms(pod)
    .flatMap((term) => term.key('matchExpressions').items)
    .some((one) => /^(?:NotIn|DoesNotExist)$/.test(one.key('operator').text ?? ''));
  return { usable, wanted: onlyExcludes ? [] : nodes.filter(isWanted) };
}
