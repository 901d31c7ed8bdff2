import type { Field } from '../../../evidence/objects/field.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { hasLabels, matchesSelector } from '../../classify/selectors.ts';

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job'];

export type Container = { name: string; spec: Field; status: Field; isInit: boolean };

export function containersOf(pod: Resource): Container[] {
  const statuses = [...pod.field('status.initContainerStatuses').items, ...pod.field('status.containerStatuses').items];
  return ['initContainers', 'containers'].flatMap((list) =>
    pod
      .key('spec')
      .key(list)
      .items.map((spec) => {
        const name = spec.key('name').text ?? '';
        const status = statuses.find((one) => one.key('name').text === name) ?? pod.field('status.containerStatuses');
        // An init container that restarts always is a sidecar, and runs beside the others.
        return { name, spec, status, isInit: list === 'initContainers' && spec.key('restartPolicy').text !== 'Always' };
      }),
  );
}

export const hasRun = ({ status }: Container): boolean =>
  ['state.running', 'state.terminated', 'lastState.terminated'].some((path) => status.field(path).exists);

export const hasEnded = (pod: Resource): boolean => /^(?:Succeeded|Failed)$/.test(pod.field('status.phase').text ?? '');

/** The workload that a Pod or ReplicaSet belongs to, going by its own metadata. Anything else stands for itself. */
export function workloadOf(resource: Resource): ObjectRef {
  const { kind = '', name } = resource.field('metadata.ownerReferences').key(0).strings;
  if (!name || !/^(?:Deployment|(?:Replica|Stateful|Daemon)Set|Job)$/.test(kind)) return resource;
  const { namespace, cluster } = resource;
  const suffix = `-${resource.labels['pod-template-hash']}`;
  return kind === 'ReplicaSet' && name.endsWith(suffix)
    ? { kind: 'Deployment', name: name.slice(0, -suffix.length), namespace, cluster }
    : { kind, name, namespace, cluster };
}

/** A name for a Pod that is the same for every replica and every run. */
export function appOf(object: ObjectRef): string {
  if (object instanceof Resource) return workloadOf(object).name;
  return object.kind === 'Pod' ? object.name.replace(/(?:-[a-z\d]{6,10})?-[b-df-hj-np-tv-z2-9]{5}$/, '') : object.name;
}

/** A container, for a sentence. One that is named after its workload is not named twice. */
export const containerIn = (pod: ObjectRef, container: string): string =>
  container === appOf(pod) ? `container ${container}` : `container ${container} in ${appOf(pod)}`;

const labelsOf = (resource: Resource): Record<string, string> =>
  resource.kind === 'Pod' ? resource.labels : resource.field('spec.template.metadata.labels').strings;

const labelIndexes = new WeakMap<readonly Resource[], Map<string, Resource[]>>();

/** The Pods with these labels, or the workloads whose Pods get them. Each list is indexed once. */
export function withLabels(list: readonly Resource[], wanted: Record<string, string>): readonly Resource[] {
  const index = labelIndexes.get(list) ?? new Map<string, Resource[]>();
  if (!labelIndexes.has(list)) {
    labelIndexes.set(list, index);
    for (const resource of list) {
      for (const pair of Object.entries(labelsOf(resource)).map(String))
        index.get(pair)?.push(resource) ?? index.set(pair, [resource]);
    }
  }
  const narrowest = Object.entries(wanted)
    .map((pair): readonly Resource[] => index.get(String(pair)) ?? [])
    .reduce((a, b) => (b.length < a.length ? b : a), list);
  return narrowest.filter((resource) => hasLabels(wanted, labelsOf(resource)));
}

/** By selector and owner, since a dump may lack the ReplicaSets between a Deployment and its Pods. */
export async function podsOf(workload: Resource, objects: Objects): Promise<Resource[]> {
  const pods = await objects.beside(workload).list({ kind: 'Pod', namespace: workload.namespace });
  const selector = workload.field('spec.selector');
  return withLabels(pods, selector.key('matchLabels').strings).filter((pod) => {
    const owner = pod.field('metadata.ownerReferences').key(0).strings;
    if (!owner.name) return selector.exists && matchesSelector(selector, pod.labels);
    if (workload.kind !== 'Deployment') return owner.kind === workload.kind && owner.name === workload.name;
    return owner.kind === 'ReplicaSet' && owner.name.replace(/-[^-]+$/, '') === workload.name;
  });
}

export function nodeOf(pod: Resource, objects: Objects): Promise<Resource | undefined> {
  return objects.beside(pod).get({ kind: 'Node', name: pod.field('spec.nodeName').text ?? '-' });
}

const MOST_OF_A_WORKLOAD = 10;

/** Replicas mostly fail alike, so one of each Node and state is enough to follow. */
export function representatives(pods: readonly Resource[]): Resource[] {
  const looks = (pod: Resource): string =>
    [
      workloadOf(pod).name,
      pod.field('spec.nodeName').text,
      pod.field('status.phase').text,
      ...containersOf(pod).map(({ status }) => status.field('state.waiting.reason').text),
    ].join();
  return [...new Map(pods.toReversed().map((pod) => [looks(pod), pod])).values()].slice(-MOST_OF_A_WORKLOAD).reverse();
}
