// Constructed Cluster API objects. No Cluster API controller runs: the tests write what one would.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load } from 'js-yaml';
import { condition, crd, installCrds, ownedBy } from './objects.js';

const CORE = 'cluster.x-k8s.io';
const GROUPS = {
  Cluster: CORE,
  Machine: CORE,
  MachineSet: CORE,
  MachineDeployment: CORE,
  MachinePool: CORE,
  KubeadmControlPlane: `controlplane.${CORE}`,
  DockerMachine: `infrastructure.${CORE}`,
};
const UNPACK = fileURLToPath(new URL('../../../../shared/data/unpack', import.meta.url));

/** The real schema where the data folder is beside the checkout, and otherwise one that takes anything. */
function definitionOf(kind, version) {
  if (!existsSync(UNPACK)) return crd(GROUPS[kind], kind, version);
  const folder = execFileSync('bash', [UNPACK, 'capi-crds'], { encoding: 'utf8' }).trim();
  const real = load(readFileSync(join(folder, `${GROUPS[kind]}_${kind.toLowerCase()}s.yaml`), 'utf8'));
  const only = real.spec.versions.find(({ name }) => name === version);
  return {
    ...real,
    spec: { ...real.spec, versions: [{ ...only, storage: true, deprecated: false, deprecationWarning: undefined }] },
  };
}

export const installClusterApi = (cluster, version) =>
  installCrds(
    cluster,
    Object.keys(GROUPS).map((kind) => definitionOf(kind, version)),
  );

/** Makes the objects of one workload cluster, in a management cluster's namespace. */
export function clusterApi(management, version, clusterName) {
  const isOld = version === 'v1beta1';
  const ref = (kind, name, group = GROUPS[kind]) => ({
    kind,
    name,
    ...(isOld ? { apiVersion: `${group}/${version}` } : { apiGroup: group }),
  });
  const template = ref('DockerMachineTemplate', clusterName, GROUPS.DockerMachine);
  const labels = { 'cluster.x-k8s.io/cluster-name': clusterName };
  const make = (kind, name, spec, metadata) =>
    management.create({
      apiVersion: `${GROUPS[kind]}/${version}`,
      kind,
      metadata: { name, labels, ...metadata },
      spec,
    });
  const machineSpec = (kubernetes, infrastructureRef = template) => ({
    clusterName,
    version: kubernetes,
    bootstrap: { dataSecretName: 'bootstrap' },
    infrastructureRef,
  });
  const groupSpec = (replicas, kubernetes) => ({ clusterName, replicas, template: { spec: machineSpec(kubernetes) } });
  const selector = { matchLabels: labels };
  const nodeRef = (name) => (isOld ? { apiVersion: 'v1', kind: 'Node', name } : { name });

  return {
    make,
    cluster: (metadata) =>
      make('Cluster', clusterName, { controlPlaneRef: ref('KubeadmControlPlane', `${clusterName}-cp`) }, metadata),
    controlPlane: (owner, replicas, kubernetes, kubeadmConfigSpec = { format: 'cloud-config' }) =>
      make(
        'KubeadmControlPlane',
        `${clusterName}-cp`,
        {
          replicas,
          version: kubernetes,
          kubeadmConfigSpec,
          machineTemplate: isOld ? { infrastructureRef: template } : { spec: { infrastructureRef: template } },
        },
        ownedBy(owner),
      ),
    workers: (kind, name, owner, replicas, kubernetes) =>
      make(
        kind,
        name,
        { ...groupSpec(replicas, kubernetes), ...(kind !== 'MachinePool' && { selector }) },
        ownedBy(owner),
      ),
    machine(name, owner, kubernetes, metadata) {
      const role = owner.kind === 'KubeadmControlPlane' ? { 'cluster.x-k8s.io/control-plane': '' } : {};
      const spec = machineSpec(kubernetes, ref('DockerMachine', name));
      return make('Machine', name, spec, { ...ownedBy(owner), labels: { ...labels, ...role }, ...metadata });
    },
    join: (machine, node, healthy = 'True', message = undefined) =>
      management.setStatus(`machine/${machine}`, {
        phase: 'Running',
        nodeRef: nodeRef(node),
        conditions: [condition('Ready', isOld ? 'True' : healthy, message), condition('NodeHealthy', healthy, message)],
      }),
    fillPool: (pool, ...nodes) =>
      management.setStatus(`machinepool/${pool}`, {
        replicas: nodes.length,
        readyReplicas: nodes.length,
        nodeRefs: nodes.map((name) => ({ name })),
      }),
  };
}
