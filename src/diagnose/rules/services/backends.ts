import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { hasEnded, withLabels } from '../workloads/pods.ts';

export const selectorOf = (service: Resource): Record<string, string> => service.field('spec.selector').strings;

export const hasSelector = (service: Resource): boolean =>
  service.field('spec.selector').entries.length > 0 && service.field('spec.type').text !== 'ExternalName';

const selected = async (service: Resource, kind: string, objects: Objects): Promise<readonly Resource[]> =>
  hasSelector(service)
    ? withLabels(await objects.beside(service).list({ kind, namespace: service.namespace }), selectorOf(service))
    : [];

export async function podsBehind(service: Resource, objects: Objects): Promise<Resource[]> {
  return (await selected(service, 'Pod', objects)).filter((pod) => !hasEnded(pod));
}

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

/** The workloads whose Pods the Service would select, whether or not they have any. */
export async function workloadsBehind(service: Resource, objects: Objects): Promise<Resource[]> {
  return (await Promise.all(WORKLOAD_KINDS.map((kind) => selected(service, kind, objects)))).flat();
}

const selections = new WeakMap<readonly Resource[], Promise<Map<string, Resource[]>>>();

async function selectionsOf(services: readonly Resource[], objects: Objects): Promise<Map<string, Resource[]>> {
  const byId = new Map<string, Resource[]>();
  for (const service of services) {
    for (const { id } of [...(await podsBehind(service, objects)), ...(await workloadsBehind(service, objects))])
      byId.get(id)?.push(service) ?? byId.set(id, [service]);
  }
  return byId;
}

/** The Services that select a Pod or a workload. Each namespace is worked out once. */
export async function servicesOf(backend: Resource, objects: Objects): Promise<Resource[]> {
  const services = await objects.beside(backend).list({ kind: 'Service', namespace: backend.namespace });
  const known = selections.get(services) ?? selectionsOf(services, objects);
  selections.set(services, known);
  return (await known).get(backend.id) ?? [];
}
