// A constructed Cluster API cluster: one Cluster, a control plane, and a MachineDeployment, in v1beta2 or v1beta1.
import { condition, klog, lines, object, resources, time } from './constructed-run.js';

export const ref = ({ apiVersion, kind, metadata }) => ({
  apiGroup: apiVersion.split('/')[0],
  kind,
  name: metadata.name,
});

const up = (since, ...types) => types.map((type) => condition(type, true, since));

export function cluster(extra = {}) {
  const spec = {
    infrastructureRef: ref(object('DockerCluster', 'ns/c')),
    controlPlaneRef: ref(object('KubeadmControlPlane', 'ns/c-cp')),
    ...extra.spec,
  };
  const status = {
    phase: 'Provisioned',
    conditions: up(-500, 'Available', 'InfrastructureReady', 'ControlPlaneInitialized'),
  };
  return object('Cluster', 'ns/c', { status, finalizers: ['cluster.cluster.x-k8s.io'], ...extra, spec });
}

export function controlPlane(replicas, extra = {}) {
  const status = { replicas, readyReplicas: replicas, conditions: up(-400, 'Available') };
  const labels = { 'cluster.x-k8s.io/cluster-name': 'c' };
  return object('KubeadmControlPlane', 'ns/c-cp', {
    owner: cluster(),
    labels,
    spec: { replicas, version: 'v1.34.0' },
    status,
    ...extra,
  });
}

/** A MachineDeployment and its MachineSet. */
export function workers(replicas, extra = {}) {
  const spec = { clusterName: 'c', replicas, template: { spec: { version: 'v1.34.0' } }, ...extra.spec };
  const deployment = object('MachineDeployment', 'ns/c-md', { owner: cluster(), status: { replicas }, ...extra, spec });
  return [
    deployment,
    object('MachineSet', 'ns/c-md-1', { owner: deployment, spec, status: { replicas }, deleted: extra.deleted }),
  ];
}

/**
 * A Machine with its bootstrap config, infrastructure and Node. `reached` gives the time of each step that it
 * has finished: data, provisioned, joined, ready.
 */
export function machine(name, owner, { created = 0, reached = {}, version = 'v1.34.0', ...extra } = {}) {
  const has = (step) => reached[step] !== undefined;
  const step = (type, key, message) =>
    condition(type, has(key), reached[key] ?? created, has(key) ? 'Ready' : 'NotReady', has(key) ? '' : message);
  const stub = object('Machine', `ns/${name}`);
  const providerID = has('provisioned') ? `docker:////${name}` : undefined;
  const config = object('KubeadmConfig', `ns/${name}`, {
    created,
    owner: stub,
    status: has('data') ? { conditions: [step('Ready', 'data')] } : undefined,
  });
  const host = object('DockerMachine', `ns/${name}`, {
    created,
    owner: stub,
    spec: { providerID, preLoadImages: ['example.com/manager:dev'] },
    status: { conditions: [step('Ready', 'provisioned', 'Waiting for the container')] },
  });
  const nodeMessage =
    'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized';
  const node = has('joined')
    ? object('Node', name, {
        created: reached.joined,
        spec: { providerID },
        status: { conditions: [step('Ready', 'ready', nodeMessage)] },
      })
    : undefined;
  const own = object('Machine', `ns/${name}`, {
    created,
    owner,
    labels: owner.kind.endsWith('ControlPlane') ? { 'cluster.x-k8s.io/control-plane': '' } : undefined,
    spec: {
      clusterName: 'c',
      version,
      providerID,
      bootstrap: { configRef: ref(config), dataSecretName: has('data') ? name : undefined },
      infrastructureRef: ref(host),
    },
    status: {
      phase: node ? 'Running' : 'Provisioning',
      lastUpdated: time(reached.joined ?? created),
      nodeRef: node && { name },
      conditions: [
        step('Ready', 'ready', 'Not all steps are done'),
        step('BootstrapConfigReady', 'data', 'Waiting for bootstrap data'),
        step('InfrastructureReady', 'provisioned', 'Waiting for infrastructure'),
        step(
          'NodeHealthy',
          'ready',
          node ? `* Node.Ready: ${nodeMessage}` : `Waiting for ${providerID ? 'a Node' : 'spec.providerID'} to exist`,
        ),
      ],
    },
    ...extra,
  });
  return { machine: own, config, host, node };
}

export const healthy = (name, owner, created = -500, extra = {}) =>
  machine(name, owner, {
    created,
    reached: { data: created + 2, provisioned: created + 20, joined: created + 30, ready: created + 40 },
    ...extra,
  });

/** The same object as Cluster API wrote it before v1beta2: full references, and no summary of the Node in Ready. */
export function asV1beta1(original) {
  const text = JSON.stringify(original)
    .replaceAll('/v1beta2', '/v1beta1')
    .replace(/"apiGroup":"([^"]+)"/g, '"apiVersion":"$1/v1beta1","namespace":"ns"');
  const converted = JSON.parse(text.replaceAll('BootstrapConfigReady', 'BootstrapReady'));
  if (converted.kind !== 'Machine') return converted;
  const [, ...steps] = converted.status.conditions;
  converted.status.conditions = [{ ...steps[1], type: 'Ready' }, ...steps];
  return converted;
}

/** The artifact tree: management objects under `bootstrap`, Nodes and Pods under the cluster's own name. */
export function tree(parts, { convert = (one) => one, management = 'bootstrap' } = {}) {
  const all = parts
    .flat()
    .flatMap((part) => (part.kind ? [part] : Object.values(part)))
    .filter(Boolean);
  const isManaged = ({ apiVersion }) => apiVersion.includes('cluster.x-k8s.io');
  return {
    ...resources(management, all.filter(isManaged).map(convert)),
    ...resources(
      'c',
      all.filter((one) => !isManaged(one)),
    ),
  };
}

export function cniPod(node, { created, started, image = 'kindest/kindnetd:v1' }) {
  const state =
    started === undefined ? { waiting: { reason: 'ContainerCreating' } } : { running: { startedAt: time(started) } };
  return object('Pod', 'kube-system/kindnet-abcde', {
    created,
    spec: {
      nodeName: node,
      containers: [{ name: 'cni', image }],
      volumes: [{ name: 'cfg', hostPath: { path: '/etc/cni/net.d' } }],
    },
    status: {
      phase: started === undefined ? 'Pending' : 'Running',
      startTime: time(created),
      conditions: [
        condition('Ready', started !== undefined, started ?? created),
        condition('PodScheduled', true, created),
      ],
      containerStatuses: [{ name: 'cni', restartCount: 0, ready: started !== undefined, state }],
    },
  });
}

/** A manager's log, from a start at which it took the lease for these kinds. */
export function managerLog(short, kinds, entries = [], cluster = 'bootstrap') {
  const started = kinds.map(({ kind, apiVersion }) =>
    klog(
      'I',
      -900,
      `"Starting workers" controller="${kind.toLowerCase()}" controllerGroup="${apiVersion.split('/')[0]}" controllerKind="${kind}"`,
    ),
  );
  const name = `${short}-controller-manager`;
  const head = [
    klog('I', -902, '"Starting manager" version="v1.8.0"'),
    klog('I', -901, 'successfully acquired lease x/y'),
  ];
  return {
    [`clusters/${cluster}/logs/${short}-system/${name}/${name}-7d9f8c6b5d-x2x4z/manager.log`]: lines(
      head,
      started,
      entries,
    ),
  };
}

export function reconcile(level, { kind, metadata }, seconds, text) {
  const keys = `controller="${kind.toLowerCase()}" controllerKind="${kind}" ${kind}="${metadata.namespace}/${metadata.name}" reconcileID="id${seconds}"`;
  return klog(level, seconds, `${text} ${keys}`);
}

/** One reconcile error, retried with backoff until `until`. */
export function failing(about, error, { from = 5, until = 300 } = {}) {
  const times = Array.from({ length: 10 }, (_, index) => from + 2 ** index - 1).filter((seconds) => seconds <= until);
  return times.map((seconds) => reconcile('E', about, seconds, `"Reconciler error" err=${JSON.stringify(error)}`));
}

/** The log of a provider that ran until well after the wait, and had no complaint. */
export const runningProvider = (...kinds) => managerLog('capd', kinds, [klog('I', 500, '"Idle"')]);
