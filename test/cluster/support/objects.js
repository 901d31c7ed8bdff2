import { IMAGE } from './cluster.js';

export const FOREVER = 'trap exit TERM; sleep 3600 & wait';

export const podSpec = ({ name = 'app', image = IMAGE, script = FOREVER, container, ...spec } = {}) => ({
  terminationGracePeriodSeconds: 1,
  containers: [{ name, image, command: ['sh', '-c', script], ...container }],
  ...spec,
});

export const pod = (name, spec, labels) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, labels },
  spec: podSpec(spec),
});

export const workload = (kind, name, spec, labels = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name, labels },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name, ...labels } }, spec: podSpec(spec) },
  },
});

export const deployment = (name, spec, labels) => workload('Deployment', name, spec, labels);

export const configMap = (name, metadata, data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
});

export const condition = (type, status, message = `${type} is ${status}`) => ({
  type,
  status,
  reason: status === 'True' ? type : `Not${type}`,
  message,
  lastTransitionTime: new Date().toISOString().replace(/\.\d+/, ''),
});

/** A CRD that takes any fields. */
export const crd = (group, kind, version = 'v1', scope = 'Namespaced') => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    scope,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

/** Returns what removes them again. */
export function installCrds(cluster, definitions) {
  const names = definitions.map(({ metadata }) => `crd/${metadata.name}`);
  for (const definition of definitions) cluster.create(definition);
  cluster.kubectl('wait', '--for=condition=Established', '--timeout=60s', ...names);
  // kubectl would go on using the kinds and versions that it has cached.
  cluster.kubectl('api-resources');
  return () => cluster.kubectl('delete', '--timeout=60s', ...names);
}
