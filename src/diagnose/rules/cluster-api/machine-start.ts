import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import { describeCondition } from '../../../evidence/objects/health.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { neverJoined, notInitialized, notProvisioned } from '../../causes/node.ts';
import { isStartUpTaint } from '../../classify/taints.ts';
import { clusterOf, isOfControlPlane, workloadObjects } from '../../machines.ts';
import type { Cause, Finding, Link, Question } from '../../rule.ts';
import type { Parts } from './machine-parts.ts';
import { ask } from './machine-parts.ts';

const NO_NODE = /Waiting for a Node|NodeProvisioning|NodeNotFound/;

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
export async function awaitingBootstrapData(
  { machine, config, host, window }: Parts,
  { objects }: Evidence,
): Promise<Finding> {
  const cluster = await clusterOf(machine, objects);
  const gate =
    cluster &&
    ['InfrastructureReady', ...(isOfControlPlane(machine) ? [] : ['ControlPlaneInitialized'])].find(
      (type) => conditionOf(cluster, type)?.verdict === 'bad',
    );
  const upstream: Question[] = cluster && gate ? [{ about: 'ready', subject: cluster, condition: gate, window }] : [];
  const untouched = config && config.key('status').entries.length === 0;
  return {
    links: config
      ? [stepLink(config, untouched ? 'has no status: nothing has reconciled it' : 'has produced no bootstrap data')]
      : [],
    next: [...upstream, ...ask(window, 'reconciled', config, host, machine)],
    missing: ["The bootstrap provider's log, to tell why it wrote no bootstrap data."],
  };
}

export function awaitingInfrastructure({ machine, host, window }: Parts): Finding & { cause: Cause } {
  const culprit = host ?? machine;
  const summary = `${culprit.title} was never provisioned.`;
  // A provider that reports nothing may never have tried.
  const lead = !host || host.key('status').entries.length === 0;
  return {
    links: host && conditionsOf(host).length > 0 ? [stepLink(host, 'is not provisioned')] : [],
    next: [...ask(window, 'booted', machine), ...ask(window, 'reconciled', host, machine)],
    cause: { kind: notProvisioned, summary, culprit, topic: culprit.kind, pace: 'stuck', lead },
    missing: ["The infrastructure provider's log, or the cloud's activity log, for that machine."],
  };
}

export function slowInfrastructure(parts: Parts, late: Link): Finding {
  const finding = awaitingInfrastructure(parts);
  const summary = `Provisioning ${(parts.host ?? parts.machine).title} took most of the wait.`;
  return { ...finding, links: [late], cause: { ...finding.cause, summary, pace: 'slow' } };
}

function providerIdOf({ machine, host }: Parts): Field {
  const own = machine.field('spec.providerID');
  return own.exists ? own : (host ?? machine).field('spec.providerID');
}

async function neverRegistered(parts: Parts, objects: Objects): Promise<Finding> {
  const { machine, host, window } = parts;
  const workload = workloadObjects(machine, objects);
  const hasNodes = await workload.collected('Node');
  const isStated = conditionsOf(machine).some(({ reason, message }) => NO_NODE.test(`${reason} ${message}`));
  // The Machine says the same of a Node that lacks its providerID, so that decides only where none could register.
  const cluster = await clusterOf(machine, objects);
  const isCertain =
    hasNodes || (isStated && cluster && conditionOf(cluster, 'ControlPlaneInitialized')?.verdict === 'bad');
  return {
    links: [
      {
        claim: 'Its infrastructure is provisioned, but no Node has registered for it',
        evidence: [providerIdOf(parts).cite()],
        inferred: !hasNodes && !isStated,
      },
    ],
    next: [...ask(window, 'booted', machine), ...ask(window, 'reconciled', machine, host)],
    cause: {
      kind: neverJoined,
      summary: `${machine.title} was provisioned, but its Node never registered.`,
      culprit: machine,
      topic: 'Machine',
      pace: 'stuck',
      lead: !isCertain,
    },
    missing: isCertain ? [] : ["The workload cluster's Nodes."],
  };
}

export async function awaitingNode(parts: Parts, { objects }: Evidence): Promise<Finding> {
  const { machine, host, node, window } = parts;
  if (!node) return neverRegistered(parts, objects);
  const providerId = providerIdOf(parts);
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
