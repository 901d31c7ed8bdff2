import type { Evidence } from '../../../evidence/evidence.ts';
import type { Condition } from '../../../evidence/objects/conditions.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import {
  bootstrapFailed,
  kubeletDown,
  neverJoined,
  nodePressure,
  nodeUnhealthy,
  notInitialized,
  notProvisioned,
  runtimeDown,
} from '../../causes/node.ts';
import { schedulerDown } from '../../causes/schedule.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { isClusterApi, nodeOfMachine } from '../../machines.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { clock } from '../../wording.ts';
import { awaitingHealth } from './machine-health.ts';
import type { Parts } from './machine-parts.ts';
import { ask } from './machine-parts.ts';
import { hasOutlived, laggingLink, ORDINARY_STEP, progressOf } from './machine-progress.ts';
import { awaitingBootstrapData, awaitingInfrastructure, awaitingNode, slowInfrastructure } from './machine-start.ts';
import { runningHost } from './running-host.ts';

function isProvisioned({ machine, host }: Parts): boolean {
  const state = host && healthOf(host).state;
  if (state && state !== 'unknown')
    return state === 'ready' || host.field('status.initialization.provisioned').value === true;
  return machine.field('spec.providerID').exists && conditionOf(machine, 'InfrastructureReady')?.verdict !== 'bad';
}

/** A step that is done, but took up the wait: then the step under way had no chance, and is not to blame. */
function overlongStep(parts: Parts, symptom: Link): Finding | undefined {
  const { machine, config, host, window } = parts;
  const done = (...types: string[]): Condition | undefined =>
    [conditionOf(machine, ...types)].find((condition) => condition?.verdict === 'good');
  const [data, provisioned] = [done('BootstrapConfigReady', 'BootstrapReady'), done('InfrastructureReady')];
  const tookTheWait = (from = window.to, to = 0): boolean =>
    shareOf({ from, to }, window) > 0.6 && (symptom.recovery !== undefined || window.to - to < ORDINARY_STEP);
  if (data?.since && tookTheWait(machine.createdAt, data.since)) {
    const claim = `Its bootstrap data came only at ${clock(data.since)}`;
    return { links: [{ claim, evidence: [data.cite()] }], next: ask(window, 'reconciled', config, machine) };
  }
  if (!provisioned?.since || !tookTheWait(data?.since ?? host?.createdAt, provisioned.since)) return undefined;
  return slowInfrastructure(parts, {
    claim: `${(host ?? machine).title} was provisioned only at ${clock(provisioned.since)}`,
    evidence: [provisioned.cite()],
    about: host,
  });
}

/** The first step that a Machine had not finished: bootstrap data, infrastructure, Node, health. */
async function firstUnfinishedStep(parts: Parts, evidence: Evidence): Promise<Finding> {
  const { machine, config, window } = parts;
  if (machine.field('status.nodeRef').exists) return awaitingHealth(parts, evidence);
  if (machine.key('status').entries.length === 0)
    return { links: [], next: [...ask(window, 'reconciled', machine), ...ask(window, 'booted', machine)] };
  const hasData =
    machine.field('spec.bootstrap.dataSecretName').exists || (config && healthOf(config).state === 'ready');
  const lacksData = config
    ? !hasData
    : conditionOf(machine, 'BootstrapConfigReady', 'BootstrapReady')?.verdict === 'bad';
  if (lacksData) return awaitingBootstrapData(parts, evidence);
  if (config && !machine.field('spec.bootstrap.dataSecretName').exists && !isProvisioned(parts))
    return { links: [], next: ask(window, 'reconciled', machine) };
  if (parts.node) return awaitingNode(parts, evidence);
  const step = isProvisioned(parts) ? await awaitingNode(parts, evidence) : awaitingInfrastructure(parts);
  return { ...step, ...(await runningHost(parts, step, evidence)) };
}

export const machineRule = defineRule({
  name: 'machine',
  answers: ['joined', 'ready', 'upgraded'],
  kinds: ['Machine'],
  causes: [
    notProvisioned,
    neverJoined,
    bootstrapFailed,
    notInitialized,
    nodeUnhealthy,
    kubeletDown,
    runtimeDown,
    nodePressure,
    schedulerDown,
    timeoutTooShort,
  ],
  async apply({ about, subject: machine, window }, evidence): Promise<Finding | undefined> {
    if (!isClusterApi(machine)) return undefined;
    if (machine.deletingSince && machine.deletingSince <= window.to)
      return { links: [], next: { about: 'gone', subject: machine, window } };
    // The controller writes a phase with its first status, and that is the last field of the file.
    if (conditionsOf(machine).length > 0 && !machine.field('status.phase').exists)
      return { links: [], missing: [`A whole copy of ${machine.cite().path}.`] };
    const goal = about === 'joined' ? 'joined' : 'ready';
    const symptom = laggingLink(machine, goal, window);
    const { objects } = evidence;
    if (!symptom) {
      const isUntold = goal === 'ready' && !conditionOf(machine, 'NodeHealthy', 'NodeReady');
      const node = isUntold ? await nodeOfMachine(machine, objects) : undefined;
      if (!node || !notReadyLink(node, window)) return undefined;
      const claim = `${machine.title} is only as healthy as ${node.title}`;
      return {
        links: [{ claim, evidence: [machine.field('status.nodeRef').cite()], about: machine }],
        next: ask(window, 'ready', node),
      };
    }
    const [config, host, node] = await Promise.all([
      objects.follow(machine, machine.field('spec.bootstrap.configRef')),
      objects.follow(machine, machine.field('spec.infrastructureRef')),
      nodeOfMachine(machine, objects),
    ]);
    const parts = { machine, config, host, node, window };
    const step = overlongStep(parts, symptom) ?? (await firstUnfinishedStep(parts, evidence));
    const { pace, comparison, tooShort } = await progressOf(parts, goal, evidence);
    const links = [symptom, ...step.links];
    const otherwise = comparison ? [comparison] : [];
    if (pace === 'normal' || (tooShort && !step.cause))
      return { ...step, links, cause: tooShort, closing: otherwise, missing: tooShort?.lead ? step.missing : [] };
    // Slow provisioning is a fault only where a sibling shows that it can be faster.
    const isGuess = pace === 'unclear' && step.cause?.pace === 'slow';
    if (step.cause && window.isLookBack && !(await hasOutlived(machine, evidence))) step.cause.lead = true;
    return { ...step, links, closing: step.closing ?? otherwise, cause: isGuess ? tooShort : step.cause };
  },
});
