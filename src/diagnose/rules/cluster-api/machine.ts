import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition, healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { neverJoined, nodeUnhealthy, notInitialized, notProvisioned } from '../../causes/node.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { isStartUpTaint } from '../../classify/taints.ts';
import { CLUSTER_API, clusterOf, isClusterApi, nodeOfMachine } from '../../machines.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { gist } from '../../wording.ts';
import { hasOutlived, laggingLink, progressOf } from './machine-progress.ts';

type Parts = { machine: Resource; config?: Resource; host?: Resource; node?: Resource; window: Span };

function ask(
  window: Span,
  about: 'ready' | 'reconciled' | 'booted',
  ...subjects: (Resource | undefined)[]
): Question[] {
  return subjects.flatMap((subject) => (subject ? [{ about, subject, window }] : []));
}

/** The condition that names the step under way, as opposed to a summary of it. */
function stepLink(part: Resource, otherwise: string): Link {
  const failing = conditionsOf(part).filter(
    ({ verdict, reason }) => verdict === 'bad' && !/^WaitingFor\w+Provisioned$/.test(reason),
  );
  const step = failing.find(({ type }) => type !== 'Ready') ?? failing[0];
  return {
    claim: `${part.title} ${step ? `has ${describeCondition(step)}` : otherwise}`,
    evidence: [(step ?? part).cite()],
    about: part,
  };
}

/** Bootstrap data waits for the Cluster's infrastructure, and a worker's also for the first control-plane Machine. */
async function awaitingBootstrapData({ machine, config, window }: Parts, { objects }: Evidence): Promise<Finding> {
  const cluster = await clusterOf(machine, objects);
  const isWorker = machine.labels[`${CLUSTER_API}/control-plane`] === undefined;
  const gate =
    cluster &&
    ['InfrastructureReady', ...(isWorker ? ['ControlPlaneInitialized'] : [])].find(
      (type) => conditionOf(cluster, type)?.verdict === 'bad',
    );
  const upstream: Question[] = cluster && gate ? [{ about: 'ready', subject: cluster, condition: gate, window }] : [];
  const untouched = config && config.key('status').entries.length === 0;
  return {
    links: config
      ? [stepLink(config, untouched ? 'has no status: nothing has reconciled it' : 'has produced no bootstrap data')]
      : [],
    next: [...upstream, ...ask(window, 'reconciled', config, machine)],
    missing: ["The bootstrap provider's log, to tell why it wrote no bootstrap data."],
  };
}

function awaitingInfrastructure({ machine, host, window }: Parts, isLate = false): Finding {
  const culprit = host ?? machine;
  const stated = host && (isLate ? notReadyLink(host, window) : undefined);
  const link =
    stated ?? (host && !isLate && conditionsOf(host).length > 0 ? stepLink(host, 'is not provisioned') : undefined);
  const summary = isLate
    ? `Provisioning ${culprit.title} took most of the wait.`
    : `${culprit.title} was never provisioned.`;
  return {
    links: link ? [link] : [],
    next: [...ask(window, 'booted', machine), ...ask(window, 'reconciled', host, machine)],
    cause: { kind: notProvisioned, summary, culprit, topic: culprit.kind, pace: isLate ? 'slow' : 'stuck' },
    missing: ["The infrastructure provider's log, or the cloud's activity log, for that machine."],
  };
}

async function awaitingNode({ machine, host, node, window }: Parts, { objects }: Evidence): Promise<Finding> {
  const providerId = machine.field('spec.providerID').exists
    ? machine.field('spec.providerID')
    : (host ?? machine).field('spec.providerID');
  if (!node) {
    const cluster = objects.dumps.find(
      (dump) => dump.cluster === machine.field('spec.clusterName').text && dump.stage === 'main',
    );
    const sawNodes = await (cluster ? objects.within(cluster) : objects.beside(machine)).collected('Node');
    const saysSo = /Waiting for a Node|NodeProvisioning|NodeNotFound/.test(
      conditionsOf(machine)
        .map(({ reason, message }) => `${reason} ${message}`)
        .join(),
    );
    return {
      links: [
        {
          claim: 'Its machine is provisioned, but no Node has registered for it',
          evidence: [providerId.cite()],
          inferred: !sawNodes && !saysSo,
        },
      ],
      next: [...ask(window, 'booted', machine), ...ask(window, 'reconciled', machine, host)],
      cause: {
        kind: neverJoined,
        summary: `${machine.title} was provisioned, but its Node never registered.`,
        culprit: machine,
        topic: 'Machine',
        pace: 'stuck',
        lead: !sawNodes && !saysSo,
      },
    };
  }
  const nodeId = node.field('spec.providerID');
  if (nodeId.text && nodeId.text === providerId.text) {
    return {
      links: [{ claim: 'Its Node exists, but the Machine has not noticed', evidence: [nodeId.cite()] }],
      next: ask(window, 'reconciled', machine),
    };
  }
  const problem = nodeId.text ? `has the providerID ${nodeId.text}, not ${providerId.text}` : 'has no providerID';
  const taints = node
    .field('spec.taints')
    .items.map((taint) => taint.key('key').text ?? '')
    .filter((key) => isStartUpTaint(key) && key.includes('cloudprovider'));
  return {
    links: [
      {
        claim: `${node.title} exists, but ${problem}, so the Machine cannot find it`,
        evidence: [nodeId.cite()],
        about: node,
      },
    ],
    next: [
      ...taints.map((taint): Question => ({ about: 'untainted', subject: node, taint, window })),
      ...ask(window, 'reconciled', host),
    ],
    cause: {
      kind: notInitialized,
      summary: `${node.title} registered, but ${problem}.`,
      culprit: node,
      topic: 'providerID',
      pace: 'stuck',
    },
  };
}

/** A Machine that has its Node is as healthy as that Node and, on a control plane, its static Pods. */
async function awaitingHealth({ machine, host, node, window }: Parts, { objects }: Evidence): Promise<Finding> {
  const copied = conditionOf(machine, 'NodeReady', 'NodeHealthy');
  const pods =
    node && machine.labels[`${CLUSTER_API}/control-plane`] !== undefined
      ? await objects.beside(node).list({ kind: 'Pod', namespace: 'kube-system', linkedTo: node.name })
      : [];
  const staticPods = pods.filter((pod) => pod.name.endsWith(`-${node?.name}`) && notReadyLink(pod, window));
  const next = [
    ...ask(window, 'ready', node, ...staticPods),
    ...ask(window, 'reconciled', host && notReadyLink(host, window) && host),
  ];
  if (node || !copied || copied.verdict === 'good')
    return {
      links: [],
      next: [...next, ...ask(window, 'reconciled', machine)],
      missing: node ? [] : ["The workload cluster's Nodes and Pods."],
    };
  return {
    links: [],
    next: [
      ...ask(window, 'booted', machine),
      { about: 'error', subject: machine, text: copied.message, citation: copied.cite(), window },
      ...next,
    ],
    cause: {
      kind: nodeUnhealthy,
      summary: `The Node of ${machine.title} is not healthy: ${gist(copied.message || copied.reason)}.`,
      culprit: machine,
      lead: true,
    },
    missing: ["The workload cluster's Nodes and Pods."],
  };
}

function isProvisioned({ machine, host }: Parts): boolean {
  const state = host && healthOf(host).state;
  if (state && state !== 'unknown')
    return state === 'ready' || host.field('status.initialization.provisioned').value === true;
  return machine.field('spec.providerID').exists && conditionOf(machine, 'InfrastructureReady')?.verdict !== 'bad';
}

/** The first step that a Machine had not finished: bootstrap data, infrastructure, Node, health. */
function firstUnfinishedStep(parts: Parts, symptom: Link, evidence: Evidence): Promise<Finding> | Finding {
  const { machine, config, host, window } = parts;
  if (machine.field('status.nodeRef').exists) {
    const provisioned = conditionOf(machine, 'InfrastructureReady');
    const provisioning = {
      from: host?.createdAt ?? window.to,
      to: provisioned?.verdict === 'good' ? (provisioned.since ?? 0) : 0,
    };
    return symptom.recovery && shareOf(provisioning, window) > 0.6
      ? awaitingInfrastructure(parts, true)
      : awaitingHealth(parts, evidence);
  }
  if (machine.key('status').entries.length === 0) return { links: [], next: ask(window, 'reconciled', machine) };
  const hasData =
    machine.field('spec.bootstrap.dataSecretName').exists || (config && healthOf(config).state === 'ready');
  const lacksData = config
    ? !hasData
    : conditionOf(machine, 'BootstrapConfigReady', 'BootstrapReady')?.verdict === 'bad';
  if (lacksData) return awaitingBootstrapData(parts, evidence);
  if (config && !machine.field('spec.bootstrap.dataSecretName').exists && !isProvisioned(parts))
    return { links: [], next: ask(window, 'reconciled', machine) };
  return isProvisioned(parts) || parts.node ? awaitingNode(parts, evidence) : awaitingInfrastructure(parts);
}

export const machineRule = defineRule({
  name: 'machine',
  answers: ['joined', 'ready', 'upgraded'],
  kinds: ['Machine'],
  causes: [notProvisioned, neverJoined, notInitialized, nodeUnhealthy, timeoutTooShort],
  async apply({ about, subject: machine, window }, evidence): Promise<Finding | undefined> {
    if (!isClusterApi(machine)) return undefined;
    if (machine.deletingSince && machine.deletingSince <= window.to)
      return { links: [], next: { about: 'gone', subject: machine, window } };
    // The controller writes a phase with its first status, and that is the last field of the file.
    if (conditionsOf(machine).length > 0 && !machine.field('status.phase').exists)
      return { links: [], missing: [`A whole copy of ${machine.cite().path}.`] };
    const goal = about === 'joined' ? 'joined' : 'ready';
    const symptom = laggingLink(machine, goal, window);
    if (!symptom) return undefined;
    const { objects } = evidence;
    const [config, host, node] = await Promise.all([
      objects.follow(machine, machine.field('spec.bootstrap.configRef')),
      objects.follow(machine, machine.field('spec.infrastructureRef')),
      nodeOfMachine(machine, objects),
    ]);
    const step = await firstUnfinishedStep({ machine, config, host, node, window }, symptom, evidence);
    const parts = [config, host, node].filter((part) => part !== undefined);
    const { pace, comparison, tooShort } = await progressOf(machine, parts, goal, window, evidence);
    const links = [symptom, ...step.links];
    const otherwise = comparison ? [comparison] : [];
    if (pace === 'normal' || (tooShort && !step.cause))
      return { ...step, links, cause: tooShort, closing: otherwise, missing: tooShort?.lead ? step.missing : [] };
    // Slow provisioning is a fault only where a sibling shows that it can be faster.
    const isGuess = pace === 'unclear' && step.cause?.pace === 'slow';
    if (step.cause && window.isLookBack && !(await hasOutlived(machine, evidence))) step.cause.lead = true;
    return { ...step, links, closing: otherwise, cause: isGuess ? tooShort : step.cause };
  },
});
