import { CLUSTER_API, isControlPlane, isMachineGroup } from '../../../diagnose/machines.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { InputError } from '../../../sources/input-error.ts';
import { findKind } from '../../api/kinds.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence, findNamed, refuseKind } from '../subject.ts';
import type { View } from '../view.ts';
import {
  beside,
  clusterNameOf,
  counterShortfall,
  isCluster,
  MACHINE_GROUPS,
  machinesOf,
  nodeShortfall,
  tally,
} from './machines.ts';
import { unreadiness } from './object-checks.ts';

/** Distributions add to a version (`v1.30.1-eks-1`, `v1.30.1+rke2r1`), and an image tag writes `+` as `_`. */
function isVersion(actual: string | undefined, wanted: string): boolean {
  const [have = '', want = ''] = [actual ?? '', wanted].map((version) =>
    version.replace(/^v/, '').replaceAll('_', '+'),
  );
  return have.startsWith(want) && /^(?:$|\+|-(?!alpha|beta|rc))/.test(have.slice(want.length));
}

function machineShortfall(machine: Resource, version: string): string | undefined {
  const [asked, running] = [machine.field('spec.version').text, machine.field('status.nodeInfo.kubeletVersion').text];
  if (!isVersion(asked, version)) return `is at ${asked}`;
  return nodeShortfall(machine) ?? (running && !isVersion(running, version) ? `runs kubelet ${running}` : undefined);
}

const workloadOf = (view: View, group: Resource): Promise<View> =>
  view.workload(group.namespace, clusterNameOf(group) ?? group.name);

async function poolShortfall(view: View, pool: Resource, version: string): Promise<string | undefined> {
  const names = pool.field('status.nodeRefs').items.map((reference) => reference.key('name').text);
  const nodes = await (await workloadOf(view, pool)).objects('nodes', {});
  for (const name of names) {
    const node = nodes.find((candidate) => candidate.name === name);
    if (!node) return `lists the Node ${name}, which does not exist`;
    const running = node.field('status.nodeInfo.kubeletVersion').text;
    const short = isVersion(running, version) ? unreadiness(node) : `is at ${running}`;
    if (short) return `has the Node ${name}, which ${short}`;
  }
  return undefined;
}

async function groupShortfall(view: View, group: Resource, version: string): Promise<string | undefined> {
  const wanted = group.field('spec.replicas').number;
  const machines = await machinesOf(view, group);
  if (machines) return tally(machines, wanted ?? 1, 'upgraded', (machine) => machineShortfall(machine, version));
  if (group.kind === 'MachinePool') return counterShortfall(group, wanted ?? 1) ?? poolShortfall(view, group, version);
  const running = group.field('status.version').text;
  return isVersion(running, version) ? unreadiness(group) : `is at ${running ?? 'no version yet'}`;
}

function addOnShortfall(addOn: Resource, tag: string | undefined): string | undefined {
  const image = addOn.field('spec.template.spec.containers').key(0).key('image').text ?? '';
  const actual = /:([^:/@]+)(?:@|$)/.exec(image)?.[1];
  const short = tag && !isVersion(actual, tag) ? `is at ${actual}, not ${tag}` : unreadiness(addOn);
  return short && `${addOn.title} ${short}`;
}

/** The control plane upgrades these two last. A cluster may do without either, or manage it elsewhere. */
async function addOnsShortfall(
  view: View,
  plane: Resource,
  version: string,
  dns?: string,
): Promise<string | undefined> {
  const workload = await workloadOf(view, plane);
  const manages = (name: string): boolean =>
    plane.kind === 'KubeadmControlPlane' && !(`controlplane.${CLUSTER_API}/skip-${name}` in plane.annotations);
  const proxy = await workload.object('daemonsets', 'kube-system', 'kube-proxy');
  const coreDns = await workload.object('deployments', 'kube-system', 'coredns');
  if (dns && !coreDns) return 'the workload cluster has no Deployment coredns';
  const configured = plane.field('spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag').text;
  return (
    (proxy && addOnShortfall(proxy, manages('kube-proxy') ? version : undefined)) ??
    (coreDns && addOnShortfall(coreDns, dns ?? (manages('coredns') ? configured : undefined)))
  );
}

/** The control plane first, in the order in which an upgrade goes. */
async function groupsOf(view: View, cluster: Resource): Promise<Resource[]> {
  const reference = cluster.field('spec.controlPlaneRef');
  const [kind, name] = [reference.key('kind').text, reference.key('name').text];
  const group = reference.key('apiGroup').text ?? reference.key('apiVersion').text?.split('/')[0];
  const plane = kind && name ? await view.object(`${kind}.${group}`, cluster.namespace, name) : undefined;
  if (!plane) throw new Error(`${cluster.title} has no control plane yet`);
  const { kinds } = await view.discovery();
  const plurals = ['machinedeployments', 'machinepools'].filter((plural) =>
    findKind(kinds, `${plural}.${CLUSTER_API}`),
  );
  const workers = (await Promise.all(plurals.map((plural) => beside(view, cluster, plural)))).flat();
  return [plane, ...workers.filter((worker) => clusterNameOf(worker) === cluster.name)];
}

export function upgraded(subject: Subject, version: string, dnsVersion?: string): Check {
  if (!/^v?\d+\.\d+\.\d+/.test(version)) throw new InputError(`"${version}" is not a version such as v1.34.1.`);
  async function judge(view: View): Promise<Verdict> {
    const { kind, target, resource } = await findNamed(view, subject);
    if (!isCluster(kind) && !isMachineGroup(kind)) refuseKind(kind, 'upgraded', `a Cluster, ${MACHINE_GROUPS}`);
    const question = { check: 'upgraded', target, version: version.replace(/^v?/, 'v') } as const;
    if (!resource) return { state: 'pending', seen: absence(target), question };
    for (const group of isCluster(kind) ? await groupsOf(view, resource) : [resource]) {
      const short = await groupShortfall(view, group, version);
      const about = { group: group.group, kind: group.kind, namespace: group.namespace, name: group.name };
      if (short) return { state: 'pending', seen: `${group.title} ${short}`, question: { ...question, target: about } };
      const addOns = isControlPlane(group) && (await addOnsShortfall(view, group, version, dnsVersion));
      if (addOns) return { state: 'pending', seen: addOns, question };
    }
    return { state: 'met', seen: `${resource.title} is at ${version}` };
  }
  return { goal: `${subject.text} to be upgraded to ${version}`, judge };
}
