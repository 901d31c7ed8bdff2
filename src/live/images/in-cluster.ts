import { CLUSTER_API } from '../../diagnose/machines.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import { sameImage } from '../../formats/image-name.ts';
import { InputError } from '../../sources/input-error.ts';
import { Client } from '../api/client.ts';
import type { Kind } from '../api/kinds.ts';
import { findKind } from '../api/kinds.ts';
import type { ClusterOptions } from '../api/kubeconfig.ts';
import { loadAccess } from '../api/kubeconfig.ts';
import { list } from '../api/list.ts';
import { resourceOf } from '../api/resource-of.ts';
import { CLUSTER_NAME_LABEL, reachWorkload } from '../api/workload.ts';
import { discoverOrRefuse } from '../dump/dump-clusters.ts';
import { platformsIn, pulledContainers } from './in-manifests.ts';
import type { Wanted } from './wanted.ts';

export type NotPreloaded = { cluster: string; image: string; machines: string[] };
export type ClusterImages = { wanted: Wanted[]; notPreloaded: NotPreloaded[]; warnings: string[] };

type Running = Wanted & { node: string | undefined };

const DOCKER_MACHINES = ['dockermachines', 'devmachines'].map((plural) => `${plural}.infrastructure.${CLUSTER_API}`);
// kind builds these into its node images.
const IN_THE_NODE_IMAGE =
  /^(?:registry\.k8s\.io|k8s\.gcr\.io)\/(?:kube-(?:apiserver|controller-manager|scheduler|proxy)|etcd|pause|coredns)\b/;

async function resources(client: Client, kinds: Kind[], spelling: string, namespace?: string): Promise<Resource[]> {
  const kind = findKind(kinds, spelling);
  return kind ? (await list(client, kind, { namespace })).map(resourceOf) : [];
}

async function runningIn(client: Client, kinds: Kind[], namespace?: string): Promise<Running[]> {
  const [pods, nodes] = await Promise.all([
    resources(client, kinds, 'pods', namespace),
    // Without them, only the platforms are unknown.
    resources(client, kinds, 'nodes').catch(() => []),
  ]);
  const labelsOfNode = new Map(nodes.map((node) => [node.name, node.labels]));
  return pods.flatMap((pod) => {
    const node = pod.field('spec.nodeName').text;
    const platforms = platformsIn(labelsOfNode.get(node ?? '') ?? pod.field('spec.nodeSelector').strings);
    const usedBy = [`Pod ${pod.namespace}/${pod.name}`];
    return pulledContainers(pod.key('spec')).map((one) => ({
      image: one.key('image').text ?? '',
      platforms,
      usedBy,
      node,
    }));
  });
}

const preloadedOn = (machine: Resource): string[] =>
  ['spec.preLoadImages', 'spec.backend.docker.preLoadImages'].flatMap((path) =>
    machine.field(path).items.flatMap(({ text }) => text ?? []),
  );

/** A Docker machine is a container, which gives the Node its name and the providerID its last part. */
function hostOf(machines: Resource[], node: string | undefined): Resource | undefined {
  return machines.find(
    (machine) => machine.name === node || machine.field('spec.providerID').text?.endsWith(`/${node}`),
  );
}

function sortOut(cluster: string, running: Running[], machines: Resource[], images: ClusterImages): void {
  const lacking = new Map<string, Set<string>>();
  for (const use of running) {
    const host = hostOf(machines, use.node);
    // What is already on the machine need not be in any registry, and development builds are not.
    if (host && (IN_THE_NODE_IMAGE.test(use.image) || preloadedOn(host).some((image) => sameImage(image, use.image))))
      continue;
    images.wanted.push({ ...use, usedBy: use.usedBy.map((pod) => `${pod} in ${cluster}`) });
    if (host) lacking.set(use.image, (lacking.get(use.image) ?? new Set<string>()).add(host.name));
  }
  images.notPreloaded.push(...[...lacking].map(([image, names]) => ({ cluster, image, machines: [...names] })));
}

/** The images of the Pods in a cluster and in its workload clusters, each for the platform of its Node. */
export async function imagesInCluster(options: ClusterOptions, signal?: AbortSignal): Promise<ClusterImages> {
  const { namespace } = options;
  const client = new Client(loadAccess(options), signal);
  const images: ClusterImages = { wanted: [], notPreloaded: [], warnings: [] };
  try {
    const { kinds } = await discoverOrRefuse(client);
    const optional = (spelling: string): Promise<Resource[]> =>
      resources(client, kinds, spelling, namespace).catch((error: Error) => {
        images.warnings.push(error.message);
        return [];
      });
    const own = await runningIn(client, kinds, namespace).catch((error: Error) => {
      throw new InputError(`Cannot list Pods: ${error.message}`);
    });
    const machines = (await Promise.all(DOCKER_MACHINES.map(optional))).flat();
    sortOut(client.name, own, machines, images);
    for (const { name, namespace: home = '' } of await optional(`clusters.${CLUSTER_API}`)) {
      try {
        const workload = await reachWorkload(client, home, name);
        const running = workload ? await runningIn(workload.client, workload.discovery.kinds) : [];
        sortOut(
          name,
          running,
          machines.filter((one) => one.namespace === home && one.labels[CLUSTER_NAME_LABEL] === name),
          images,
        );
      } catch (error) {
        images.warnings.push(`The workload cluster ${name} was left out: ${(error as Error).message}`);
      }
    }
    return images;
  } finally {
    client.close();
  }
}
