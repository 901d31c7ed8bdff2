import type { Objects } from '../evidence/objects/objects.ts';
import type { Resource } from '../evidence/objects/resource.ts';

/** How Cluster API's objects find each other. */

export const CLUSTER_API = 'cluster.x-k8s.io';

type Kind = { group: string; kind: string };

export const isClusterApi = ({ group }: Kind): boolean => group.endsWith(CLUSTER_API);

export const isControlPlane = ({ group, kind }: Kind): boolean =>
  group === `controlplane.${CLUSTER_API}` && kind.endsWith('ControlPlane');

export const isMachineGroup = (resource: Kind): boolean =>
  isControlPlane(resource) || (isClusterApi(resource) && /^Machine(?:Deployment|Set|Pool)$/.test(resource.kind));

export const isOfControlPlane = ({ labels }: Resource): boolean => labels[`${CLUSTER_API}/control-plane`] !== undefined;

/** The dump that has the Nodes of this Machine or pool. */
export function workloadObjects(member: Resource, objects: Objects): Objects {
  const name = member.field('spec.clusterName').text;
  const dump = objects.dumps.find(({ cluster, stage }) => cluster === name && stage === 'main');
  return dump ? objects.within(dump) : objects.beside(member);
}

export async function clusterOf(resource: Resource, objects: Objects): Promise<Resource | undefined> {
  if (resource.kind === 'Cluster') return resource;
  const owner = resource
    .field('metadata.ownerReferences')
    .items.find((reference) => reference.key('kind').text === 'Cluster');
  const name =
    resource.field('spec.clusterName').text ??
    resource.labels[`${CLUSTER_API}/cluster-name`] ??
    owner?.key('name').text;
  return name
    ? objects.beside(resource).get({ group: CLUSTER_API, kind: 'Cluster', namespace: resource.namespace, name })
    : undefined;
}

export async function machinesOf(group: Resource, objects: Objects): Promise<Resource[]> {
  const owners = group.kind === 'MachineDeployment' ? await objects.children(group, 'MachineSet') : [group];
  return (await Promise.all(owners.map((owner) => objects.children(owner, 'Machine')))).flat();
}

/** What a Machine's host may be called: in its Node's name, and in the folder of its logs. */
export function hostNamesOf(machine: Resource): string[] {
  const addresses = machine
    .field('status.addresses')
    .items.filter((one) => /Hostname|InternalDNS/.test(one.key('type').text ?? ''));
  const names = [
    machine.field('status.nodeRef.name').text,
    machine.name,
    machine.field('spec.infrastructureRef.name').text,
    machine.field('spec.providerID').text?.split('/').at(-1),
    ...addresses.map((one) => one.key('address').text),
  ];
  return [...new Set(names.filter((name) => name !== undefined && name !== ''))] as string[];
}

/** A Machine's Node, even one that the Machine has not recognised as its own. */
export async function nodeOfMachine(machine: Resource, objects: Objects): Promise<Resource | undefined> {
  const cluster = machine.field('spec.clusterName').text;
  for (const name of hostNamesOf(machine)) {
    const node = await objects.get({ kind: 'Node', name, cluster });
    if (node) return node;
  }
  return undefined;
}

export async function machineOfNode(node: Resource, objects: Objects): Promise<Resource | undefined> {
  const { [`${CLUSTER_API}/machine`]: name = node.name, [`${CLUSTER_API}/cluster-namespace`]: namespace } =
    node.annotations;
  return objects.get({ group: CLUSTER_API, kind: 'Machine', namespace, name });
}
