// Constructed workloads, in the shapes that the controllers and the kubelet write. The namespace is `shop`.
import { condition, object, resources, time, timedOut } from './constructed-run.js';
import { diagnose } from './explain-files.js';

export function node(
  name,
  { ready = true, since = -500, message, labels, conditions = [], allocatable, ...spec } = {},
) {
  const status = {
    conditions: [condition('Ready', ready, since, undefined, message), ...conditions],
    allocatable: { cpu: '4', memory: '8Gi', ...allocatable },
  };
  return object('Node', name, { labels, spec, status });
}

export const running = (since = 5, ready = true) => ({ ready, state: { running: { startedAt: time(since) } } });

export const waiting = (reason, message) => ({ ready: false, state: { waiting: { reason, message } } });

export const ended = (exitCode, { from = 270, to = 272, reason = 'Error', restartCount = 4, message } = {}) => ({
  restartCount,
  lastState: { terminated: { exitCode, reason, message, startedAt: time(from), finishedAt: time(to) } },
});

export const looping = (exitCode = 1, options = {}) => ({
  ...waiting('CrashLoopBackOff'),
  ...ended(exitCode, options),
});

/** A Pod of the Deployment `app`, with one container, `main`. It is Ready unless `state` says otherwise. */
export function pod(
  app,
  { state = running(), container, spec, status, suffix = 'x7k2p', hash = '5d9c', ...rest } = {},
) {
  const [name, namespace = 'shop'] = app.split('/').reverse();
  return object('Pod', `${namespace}/${name}-${hash}-${suffix}`, {
    created: 0,
    labels: { app: name, 'pod-template-hash': hash },
    owner: object('ReplicaSet', `${namespace}/${name}-${hash}`),
    spec: { nodeName: 'worker', containers: [{ name: 'main', image: `${name}:1`, ...container }], ...spec },
    status: {
      phase: state.state?.waiting && !state.lastState ? 'Pending' : 'Running',
      conditions: [condition('Ready', state.ready, 5)],
      containerStatuses: [{ name: 'main', restartCount: 0, ...state }],
      ...status,
    },
    ...rest,
  });
}

/** With no `reasons`, no scheduler has seen it. */
export function unscheduled(app, reasons, { spec, ...rest } = {}) {
  const message = `0/3 nodes are available: ${reasons}. preemption: 0/3 nodes are available: 3 Insufficient decoys.`;
  const conditions = reasons ? [condition('PodScheduled', false, 0, 'Unschedulable', message)] : [];
  const status = { phase: 'Pending', conditions, containerStatuses: undefined };
  return pod(app, { spec: { nodeName: undefined, ...spec }, status, ...rest });
}

export function workload(kind, app, { replicas = 1, ready = 0, podSpec, status, spec, ...rest } = {}) {
  const template = { metadata: { labels: { app } }, spec: { containers: [{ name: 'main' }], ...podSpec } };
  return object(kind, `shop/${app}`, {
    created: 0,
    spec: { replicas, selector: { matchLabels: { app } }, template, ...spec },
    status: { replicas, updatedReplicas: replicas, availableReplicas: ready, readyReplicas: ready, ...status },
    ...rest,
  });
}

export const deployment = (app, options) => workload('Deployment', app, options);

export function replicaSet(owner, { hash = '5d9c', revision = 1, refusal, ...rest } = {}) {
  const status = refusal && {
    replicas: 0,
    conditions: [condition('ReplicaFailure', true, 0, 'FailedCreate', refusal)],
  };
  const annotations = { 'deployment.kubernetes.io/revision': String(revision) };
  const podSpec = owner.spec.template.spec;
  const built = workload('ReplicaSet', owner.metadata.name, { owner, annotations, status, podSpec, ...rest });
  return { ...built, metadata: { ...built.metadata, name: `${owner.metadata.name}-${hash}` } };
}

export const service = (app, ports = [{ port: 80, targetPort: 8080 }], spec = {}) =>
  object('Service', `shop/${app}`, { spec: { selector: { app }, clusterIP: '10.96.0.20', ports, ...spec } });

export const listensOn = (containerPort, rest) => ({ ports: [{ containerPort, protocol: 'TCP' }], ...rest });

const NODE_FOLDER = 'clusters/e2e/machines/worker';

export const nodeFile = (name, text) => ({ [`${NODE_FOLDER}/${name}`]: `${text}\n` });

/** A container's log as the runtime writes it, a line a second up to the end of the wait. */
export function podLog({ metadata: { namespace, name } }, texts, container = 'main') {
  const entries = texts.map((text, index) => `${time(299 - texts.length + index)} stderr F ${text}`);
  return nodeFile(`pods/${namespace}_${name}_0a1b/${container}/0.log`, entries.join('\n'));
}

export const unitStatus = (unit, active) =>
  nodeFile(
    `${unit}.status.log`,
    `○ ${unit}.service\n     Loaded: loaded (/lib/${unit}.service)\n     Active: ${active}`,
  );

export const STOPPED = 'inactive (dead) since Tue 2026-03-10 12:00:10 UTC; 4min ago';

/** Explains a wait of 300 seconds for the first of these objects. */
export function waitedFor(objects, files) {
  const [{ kind, metadata }] = objects;
  const wait = timedOut(`Timed out waiting for ${kind} ${metadata.namespace}/${metadata.name} to be ready`);
  return diagnose({ ...wait, ...resources('e2e', objects), ...files });
}

/** The files of a dump that was taken at second 300, with no test output. */
export function dumpOf(objects, files) {
  const lease = object('Lease', 'kube-node-lease/worker', { spec: { renewTime: time(300) } });
  return { ...resources('e2e', [...objects, lease]), ...files };
}
