// Builds constructed runs in the shapes that the real tools write. Times are seconds after the wait began.
import { dump } from 'js-yaml';

const START = Date.UTC(2026, 2, 10, 12, 0, 0);

const iso = (seconds) => new Date(START + seconds * 1000).toISOString();
export const time = (seconds) => iso(seconds).replace('.000', '');

const API_VERSIONS = {
  'apps/v1': /^(Deployment|ReplicaSet|DaemonSet|StatefulSet)$/,
  'batch/v1': /Job$/,
  'cluster.x-k8s.io/v1beta2': /^(Cluster(Class)?|Machine(Set|Deployment|Pool|HealthCheck)?)$/,
  'bootstrap.cluster.x-k8s.io/v1beta2': /^KubeadmConfig/,
  'controlplane.cluster.x-k8s.io/v1beta2': /ControlPlane$/,
  'infrastructure.cluster.x-k8s.io/v1beta2': /^(Docker|Dev|GCP|Azure|AWS)/,
};

/** `rest` is merged in, apart from `metadata`'s common fields, which have short names. */
export function object(
  kind,
  qualifiedName,
  { created = -600, deleted, owner, labels, annotations, finalizers, metadata, ...rest } = {},
) {
  const [name, namespace] = qualifiedName.split('/').reverse();
  const ownerReferences = owner && [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, controller: true },
  ];
  const deletionTimestamp = deleted === undefined ? undefined : time(deleted);
  return {
    apiVersion: Object.keys(API_VERSIONS).find((version) => API_VERSIONS[version].test(kind)) ?? 'v1',
    kind,
    metadata: {
      name,
      namespace,
      creationTimestamp: time(created),
      deletionTimestamp,
      labels,
      annotations,
      finalizers,
      ownerReferences,
      ...metadata,
    },
    ...rest,
  };
}

export const condition = (type, status, since, reason, message) => ({
  lastTransitionTime: time(since),
  message,
  reason,
  status: { true: 'True', false: 'False' }[status] ?? status,
  type,
});

export function event(about, reason, message, at, { first = at, count = 1, type = 'Warning' } = {}) {
  const { name, namespace } = about.metadata;
  const suffix = `${reason.toLowerCase()}${at}x${message.length}`;
  const involvedObject = { kind: about.kind, name, namespace };
  const fields = { involvedObject, reason, message, type, count, firstTimestamp: time(first), lastTimestamp: time(at) };
  return object('Event', `${namespace ?? 'default'}/${name}.${suffix}`, { created: first, ...fields });
}

export const yaml = (value) => dump(value, { skipInvalid: true, noRefs: true, lineWidth: 80 });

/** Objects as files of the Cluster API artifact tree. */
export function resources(cluster, objects, folder = 'clusters') {
  const pathOf = ({ kind, metadata }) =>
    [folder, cluster, 'resources', metadata.namespace, kind, `${metadata.name}.yaml`].filter(Boolean).join('/');
  return Object.fromEntries(objects.map((one) => [pathOf(one), yaml(one)]));
}

const ginkgoTime = (seconds) => iso(seconds).replace(/^..(..)-(..)-(..)T(.*)Z$/, '$2/$3/$1 $4');

/** Ginkgo's console block for a spec whose Eventually ran out after `waited` seconds. Steps are [text, time] pairs. */
export function timedOut(
  description,
  {
    waited = 300,
    steps = [['Waiting', 0]],
    phase = 'It',
    location = 'test/e2e/spec.go:42',
    shift = 0,
    body = 'Expected\n    <bool>: false\nto be true',
    preamble = 'Timed out',
  } = {},
) {
  const [at, line] = [ginkgoTime(waited + shift), '-'.repeat(30)];
  const message = [`${preamble} after ${waited}.000s.`, description, body].filter(Boolean).join('\n');
  const inside = [
    'Timeline >>',
    ...steps.map(([text, seconds]) =>
      seconds === undefined ? `INFO: ${text}` : `STEP: ${text} @ ${ginkgoTime(seconds + shift)}`,
    ),
    `[FAILED] in [${phase}] - ${location} @ ${at}`,
    '<< Timeline',
    '',
    `[FAILED] ${message}`,
    `In [${phase}] at: ${location} @ ${at}`,
  ];
  const name = phase === 'It' ? 'A suite [It] works' : `A suite [${phase}] works`;
  const block = inside.join('\n').replace(/^(?=.)/gm, '  ');
  return {
    'build-log.txt': `${line}\n• [FAILED] [${waited}.000 seconds]\n${name}\ntest/e2e/spec.go:10\n\n${block}\n${line}\n`,
  };
}

export const klog = (level, seconds, text) =>
  `${level}${iso(seconds).replace(/^.{5}(..)-(..)T(.*)Z$/, '$1$2 $3000')}       1 main.go:1] ${text}`;

export const journal = (host, program, seconds, text) =>
  `Mar 10 ${iso(seconds).slice(11, 23)}000 ${host} ${program}[100]: ${text}`;

export function containerd(host, seconds, message, error) {
  const tail = error ? ` error=${JSON.stringify(error)}` : '';
  return journal(
    host,
    'containerd',
    seconds,
    `time="${iso(seconds)}" level=${error ? 'error' : 'info'} msg=${JSON.stringify(message)}${tail}`,
  );
}

export const lines = (...entries) => `${entries.flat().join('\n')}\n`;
