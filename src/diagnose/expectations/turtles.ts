import type { Objects } from '../../evidence/objects/objects.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import { CLUSTER_API } from '../machines.ts';
import { FLEET, rancherRecordOf } from '../rancher.ts';
import type { Question, Span } from '../rule.ts';
import type { Expectation, Intent } from './expectation.ts';

type Wait = {
  step: RegExp;
  of: 'repository' | 'control-plane' | 'cluster' | 'import' | 'record';
  condition?: string;
  gone?: boolean;
  checks: string;
};

/** Turtles' waits fail with nothing but `Expected false to be true`, so they are known by their step. */
const WAITS: Wait[] = [
  {
    step: /^Waiting for the CAPI cluster to appear/,
    of: 'repository',
    checks: 'Fleet has applied the GitRepo that holds the Cluster',
  },
  {
    step: /^Waiting for cluster control plane to be Ready/,
    of: 'control-plane',
    checks: 'the control plane of the Cluster is ready',
  },
  {
    step: /CAPI cluster to be connectable using Rancher/,
    of: 'record',
    condition: 'Ready',
    checks: "the Cluster answers through Rancher's proxy, which needs Rancher's agent",
  },
  {
    step: /^Waiting for the CAPI cluster to be connectable/,
    of: 'cluster',
    checks: "the Cluster's API server answers",
  },
  {
    step: /rancher cluster record to appear/,
    of: 'import',
    checks: 'Turtles has made a Rancher Cluster for the Cluster API Cluster',
  },
  {
    step: /rancher cluster to have a deployed agent/,
    of: 'record',
    condition: 'AgentDeployed',
    checks: 'the Rancher Cluster has AgentDeployed, which needs cattle-cluster-agent to run and reach Rancher',
  },
  { step: /rancher cluster to be ready/, of: 'record', condition: 'Ready', checks: 'the Rancher Cluster is Ready' },
  { step: /rancher cluster record to be removed/, of: 'record', gone: true, checks: 'the Rancher Cluster is gone' },
];

/** Each spec's tree also holds the Clusters of the specs beside it, as they were at that other moment. */
async function clusterIn(namespace: string, objects: Objects): Promise<Resource | undefined> {
  const [any] = await objects.list({ group: CLUSTER_API, kind: 'Cluster', namespace });
  const versions = any ? await objects.versions(any) : [];
  return versions.find(({ name, origin: { dump } }) => dump.stage === 'main' && dump.id.includes(name)) ?? any;
}

async function questionsOf(wait: Wait, cluster: Resource, window: Span, objects: Objects): Promise<Question[]> {
  const ready = (subject: Resource): Question => ({ about: 'ready', subject, condition: wait.condition, window });
  if (wait.of === 'control-plane')
    return [ready((await objects.follow(cluster, cluster.field('spec.controlPlaneRef'))) ?? cluster)];
  if (wait.of === 'import') return [ready(cluster), { about: 'reconciled', subject: cluster, window }];
  const record = wait.of === 'record' ? await rancherRecordOf(cluster, objects) : undefined;
  // Rancher's record stays until the Cluster is gone.
  if (wait.gone)
    return [record?.deletingSince ? record : cluster].map((subject) => ({ about: 'gone', subject, window }));
  return [record ? ready(record) : { about: 'ready', subject: cluster, window }];
}

export const turtles: Expectation = {
  name: 'turtles',
  async recognise({ steps, window, gomega }, { objects }): Promise<Intent | undefined> {
    const doing = steps.find(({ type }) => type === 'step')?.text ?? '';
    const wait = gomega.preamble && WAITS.find(({ step }) => step.test(doing));
    if (!wait) return undefined;
    const meaning = `That ${wait.checks}.`;
    const namespace = steps.map(({ text }) => /^Creating namespace (\S+)/.exec(text)?.[1]).find(Boolean);
    const cluster = namespace ? await clusterIn(namespace, objects) : undefined;
    if (cluster && wait.of !== 'repository')
      return { meaning, questions: await questionsOf(wait, cluster, window, objects) };
    const repositories = wait.of === 'repository' ? await objects.list({ group: FLEET, kind: 'GitRepo' }) : [];
    const own = repositories.filter(
      (one) => one.namespace === namespace || one.field('spec.targetNamespace').text === namespace,
    );
    const subjects = own.length > 0 || repositories.length > 1 ? own : repositories;
    return {
      meaning,
      questions: subjects.map((subject) => ({ about: 'ready', subject, window })),
      missing: subjects.length > 0 ? [] : ["The job's artifact, with this spec's management and workload trees."],
    };
  },
};
