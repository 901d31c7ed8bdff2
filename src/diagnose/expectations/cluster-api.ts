import type { Objects } from '../../evidence/objects/objects.ts';
import type { ObjectRef, Resource } from '../../evidence/objects/resource.ts';
import { CLUSTER_API, isControlPlane } from '../machines.ts';
import type { Question, Span } from '../rule.ts';
import { notReadyLink } from '../window.ts';
import type { ClusterApiWait } from './cluster-api-waits.ts';
import { clusterApiWaits } from './cluster-api-waits.ts';
import type { Expectation, FailedAttempt, Intent } from './expectation.ts';
import { namespacesIn } from './mentions.ts';

const CLUSTER_IN_STEP = /\bcluster ([a-z0-9-]+)\/([a-z0-9.-]*[a-z0-9])/i;
const SYSTEM_PODS = { coredns: 'Deployment', 'kube-proxy': 'DaemonSet' };

type Groups = Partial<Record<'namespace' | 'name' | 'count' | 'version', string>>;

function match({ failure, steps }: FailedAttempt): { wait: ClusterApiWait; groups: Groups } | undefined {
  const isInFramework = /cluster-api|\/framework\//.test(`${failure.location} ${failure.stack}`);
  const doing = `${steps.find(({ type }) => type === 'step')?.text} ${failure.stack?.split('\n', 4).join(' ')}`;
  for (const wait of clusterApiWaits()) {
    const found = wait.message?.exec(failure.message) ?? (isInFramework ? wait.step?.exec(doing) : undefined);
    if (found) return { wait, groups: found.groups ?? {} };
  }
  return undefined;
}

/** Several waits name no Cluster. It is the last that a step named, or else the only one that the test can mean. */
async function clusterOfTest({ steps }: FailedAttempt, objects: Objects): Promise<ObjectRef | undefined> {
  const [, namespace, name] = steps.map(({ text }) => CLUSTER_IN_STEP.exec(text)).find(Boolean) ?? [];
  if (name) return { group: CLUSTER_API, kind: 'Cluster', namespace, name };
  for (const used of [...namespacesIn(steps.map(({ text }) => text)), undefined]) {
    const [cluster, ...others] = await objects.list({ group: CLUSTER_API, kind: 'Cluster', namespace: used });
    if (cluster && others.every((other) => other.name === cluster.name)) return cluster;
  }
  return undefined;
}

async function partsOf(named: Resource, { part }: ClusterApiWait, window: Span, objects: Objects): Promise<Resource[]> {
  if (!part) return [named];
  if (part === 'MachineDeployment') return objects.children(named, part);
  const controlPlane = await objects.follow(named, named.field('spec.controlPlaneRef'));
  if (part === 'control-plane') return [controlPlane ?? named];
  if (part === 'MachineHealthCheck' || part === 'ClusterResourceSet') {
    const helpers = await objects.beside(named).list({ kind: part, namespace: named.namespace });
    return [
      named,
      ...helpers.filter((helper) => notReadyLink(helper, window) || helper.key('status').entries.length === 0),
    ];
  }
  // A stock dump has the workload cluster's Pods, but not what owns them.
  const workload = await objects.get({
    kind: SYSTEM_PODS[part],
    namespace: 'kube-system',
    name: part,
    cluster: named.name,
  });
  const pods = (await objects.list({ kind: 'Pod', namespace: 'kube-system' })).filter(
    (pod) => pod.cluster === named.name && pod.name.startsWith(`${part}-`),
  );
  return [...(workload?.cluster === named.name ? [workload] : pods), controlPlane ?? named];
}

async function find(ref: ObjectRef, objects: Objects): Promise<Resource | undefined> {
  if (ref.kind !== 'ControlPlane') return objects.get(ref);
  const controlPlane = (await objects.list({ namespace: ref.namespace, name: ref.name })).find(isControlPlane);
  return controlPlane && objects.get(controlPlane);
}

function questionOf(
  { about, condition, replicas }: ClusterApiWait,
  { count, version }: Groups,
  subject: Resource,
  window: Span,
): Question {
  if (about === 'joined') return { about, subject, replicas: count ? Number(count) : replicas, window };
  if (about === 'upgraded') return { about, subject, version, window };
  return about === 'ready' ? { about, subject, condition, window } : { about, subject, window };
}

function missingFor({ about }: ClusterApiWait, what: string): string {
  if (about === 'gone')
    return `${what} and what it owns, dumped after the timeout (clusters-afterDeletionTimedOut/), and its provider's log.`;
  return `The run's artifacts/clusters/ folder: the Machines of ${what}, their Nodes, and the controller and machine logs.`;
}

export const clusterApi: Expectation = {
  name: 'cluster-api',
  async recognise(attempt, { objects }): Promise<Intent | undefined> {
    const matched = match(attempt);
    if (!matched) return undefined;
    const { wait, groups } = matched;
    const group = wait.names === 'Deployment' ? 'apps' : CLUSTER_API;
    const ref = groups.name
      ? { group, kind: wait.names, namespace: groups.namespace, name: groups.name }
      : await clusterOfTest(attempt, objects);
    const what = ref ? `${ref.kind} ${ref.namespace}/${ref.name}` : 'the Cluster';
    const named = ref && (await find(ref, objects));
    const subjects = named ? await partsOf(named, wait, attempt.window, objects) : [];
    return {
      meaning: wait.checks.replace('{}', what),
      questions: subjects.map((subject) => questionOf(wait, groups, subject, attempt.window)),
      missing: named ? [] : [missingFor(wait, what)],
    };
  },
};
