import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { sameImage } from '../../../formats/image-name.ts';
import { machineOfNode } from '../../machines.ts';
import type { Link } from '../../rule.ts';

/** On Cluster API's Docker provider: a link saying that the image is not among those loaded into the Pod's node. */
export async function preloadLink(pod: Resource, image: string, { objects }: Evidence): Promise<Link | undefined> {
  const node = await objects.beside(pod).get({ kind: 'Node', name: pod.field('spec.nodeName').text ?? '' });
  const machine = node && (await machineOfNode(node, objects));
  const host = machine && (await objects.follow(machine, machine.field('spec.infrastructureRef')));
  const docker = host?.kind === 'DockerMachine' ? host.key('spec') : host?.field('spec.backend.docker');
  if (!host || !docker?.exists) return undefined;
  const preloaded = docker.key('preLoadImages');
  if (preloaded.items.some(({ text = '' }) => sameImage(text, image))) return undefined;
  return { claim: `The image is not in the preLoadImages of ${host.title}`, evidence: [preloaded.cite()] };
}
