import type { Readable } from 'node:stream';
import type { Resource } from '../../evidence/objects/resource.ts';
import type { Client, Query } from '../api/client.ts';
import { pathSegment } from './output.ts';

/** A container that has run, and so has a log. */
export type Container = {
  namespace: string;
  pod: string;
  name: string;
  node: string;
  /** Its log's path within the cluster's folder, without the extension. */
  path: string;
  restarts: number;
  state: 'running' | 'terminated' | 'waiting';
  failing: boolean;
  /** A controller can be Ready and still be failing at its job, which only its log shows. */
  isController: boolean;
};

const CONTROLLER = /controller|operator|manager|provisioner|webhook/;
// The API server waits much longer than this for a kubelet that is down.
const KUBELET_ANSWER_LIMIT = 15_000;

function workloadName(pod: Resource): string {
  const owner = pod.field('metadata.ownerReferences').items.find((reference) => reference.key('kind').text !== 'Node');
  const name = owner?.key('name').text ?? pod.name;
  const suffix = `-${pod.labels['pod-template-hash']}`;
  return name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

export function containersOf(pod: Resource): Container[] {
  const { namespace = '', labels } = pod;
  const statuses = ['initContainerStatuses', 'containerStatuses'].flatMap((key) => pod.field(`status.${key}`).items);
  return statuses.flatMap((status) => {
    const name = status.key('name').text ?? '';
    const state = (['running', 'terminated'] as const).find((key) => status.field(`state.${key}`).exists) ?? 'waiting';
    if (state === 'waiting' && !status.field('lastState.terminated').exists) return [];
    const restarts = status.key('restartCount').number ?? 0;
    const isWell = status.key('ready').value === true || status.field('state.terminated.exitCode').number === 0;
    return {
      namespace,
      pod: pod.name,
      name,
      node: pod.field('spec.nodeName').text ?? '',
      path: ['logs', namespace, workloadName(pod), pod.name, name].map(pathSegment).join('/'),
      restarts,
      state,
      failing: !isWell || restarts > 0,
      isController: CONTROLLER.test(`${pod.name} ${name}`) || 'cluster.x-k8s.io/provider' in labels,
    };
  });
}

export function openLog(client: Client, container: Container, query: Query): Promise<Readable> {
  return client.open(`/api/v1/namespaces/${container.namespace}/pods/${container.pod}/log`, {
    query: { container: container.name, timestamps: true, ...query },
    answerLimit: KUBELET_ANSWER_LIMIT,
    silenceLimit: query.follow ? 0 : undefined,
  });
}

/** The kubelet answers 200 with this when a container's log has been cleaned up. */
export const isLogGoneNotice = (text: string): boolean => text.startsWith('unable to retrieve container logs');
