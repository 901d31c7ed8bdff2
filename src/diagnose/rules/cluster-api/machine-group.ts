import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { timeoutTooShort, wrongExpectation } from '../../causes/test.ts';
import { clusterOf, isControlPlane, isMachineGroup, machinesOf } from '../../machines.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist, plural } from '../../wording.ts';
import { ask } from './machine-parts.ts';
import type { Goal } from './machine-progress.ts';
import { laggingLink } from './machine-progress.ts';
import { finishedLate, stillRolling } from './rollout-pace.ts';

const MOST_FOLLOWED = 10;

const versionField = (group: Resource): Field =>
  isControlPlane(group) ? group.field('spec.version') : group.field('spec.template.spec.version');

const isLeaving = ({ deletingSince }: Resource, window: Span): boolean =>
  deletingSince !== undefined && deletingSince <= window.to;

function lackOf(machine: Resource, goal: Goal, window: Span): string {
  if (isLeaving(machine, window)) return 'was still being deleted';
  if (goal === 'joined') return 'had no Node';
  return notReadyLink(machine, window, 'NodeHealthy') ? 'had no healthy Node' : 'was not Ready';
}

function followLaggards(group: Resource, machines: Resource[], goal: Goal, window: Span): Finding[] {
  const laggards = machines.filter((machine) => isLeaving(machine, window) || laggingLink(machine, goal, window));
  const healthy = machines.filter((machine) => !laggards.includes(machine));
  return laggards.slice(0, MOST_FOLLOWED).map((machine): Finding => {
    const alike = laggards.filter((other) => lackOf(other, goal, window) === lackOf(machine, goal, window)).length;
    const lacked = lackOf(machine, goal, window).replace(/^was/, alike === 1 ? 'was' : 'were');
    const which = machines.length === 1 ? 'The only Machine' : `${alike} of ${machines.length} Machines`;
    const claim = `${which} of ${group.title} ${lacked}`;
    const link: Link = { claim, evidence: [group.field('spec.replicas').cite()], about: group, healthy };
    return { links: [link], next: { about: isLeaving(machine, window) ? 'gone' : goal, subject: machine, window } };
  });
}

/** Its Machines are fine, so it is the group that did not make or replace them. */
async function notActing(group: Resource, shortfall: Link, window: Span, { objects }: Evidence): Promise<Finding> {
  const cluster = await clusterOf(group, objects);
  const blocked = ['ScalingUp', 'RollingOut', 'MachinesCreated', 'Resized']
    .map((type) => conditionOf(group, type))
    .find((one) => one && one.verdict !== 'good' && one.message);
  const sets = await objects.children(group, 'MachineSet');
  const controlPlane =
    cluster && !isControlPlane(group)
      ? await objects.follow(cluster, cluster.field('spec.controlPlaneRef'))
      : undefined;
  const next = ask(window, 'reconciled', group, ...sets);
  // Preflight checks hold new Machines back while the control plane or the infrastructure is not settled.
  if (cluster && conditionOf(cluster, 'InfrastructureReady')?.verdict === 'bad')
    next.unshift({ about: 'ready', subject: cluster, condition: 'InfrastructureReady', window });
  if (controlPlane) next.push({ about: 'upgraded', subject: controlPlane, window });
  if (sets.some((set) => conditionOf(set, 'ScalingUp')?.message.includes('ControlPlaneIsStable')))
    next.push(...ask(window, 'reconciled', controlPlane));
  next.push(...ask(window, 'reconciled', cluster));
  const reason: Link[] = blocked ? [{ claim: `It says: ${gist(blocked.message)}`, evidence: [blocked.cite()] }] : [];
  return { links: [shortfall], closing: reason, next };
}

function shortfallOf(
  group: Resource,
  machines: Resource[],
  replicas: number | undefined,
  version: string | undefined,
): Link | undefined {
  const old = version ? machines.filter((machine) => machine.field('spec.version').text !== version) : [];
  const [wanted, asked] = [versionField(group), group.field('spec.replicas')];
  if (version && wanted.text && wanted.text !== version)
    return { claim: `${group.title} is still set to ${wanted.text}`, evidence: [wanted.cite()], about: group };
  if (old[0])
    return {
      claim: `${group.title} still has ${plural(old.length, 'Machine')} of an older version`,
      evidence: [old[0].field('spec.version').cite()],
      about: group,
    };
  const count = replicas ?? asked.number ?? machines.length;
  if (machines.length === count || (replicas === 1 && isControlPlane(group) && machines.length > 0)) return undefined;
  return {
    claim: `${group.title} has ${plural(machines.length, 'Machine')}, not ${count}`,
    evidence: [asked.cite()],
    about: group,
  };
}

/** With no topology to pass it down, only the test could have set the version. */
function neverAsked(group: Resource, shortfall: Link, version: string | undefined): Finding | undefined {
  const wanted = versionField(group).text;
  if (!version || !wanted || wanted === version || 'topology.cluster.x-k8s.io/owned' in group.labels) return undefined;
  const summary = `The test waits for ${version}, but nothing changed ${group.title} from ${wanted}.`;
  return {
    links: [shortfall],
    lastResort: true,
    cause: { kind: wrongExpectation, summary, culprit: group, topic: 'version', lead: true },
    missing: [`The test's own patch of ${group.title}, to tell whether it was made and then undone.`],
  };
}

export const machineGroup = defineRule({
  name: 'machine-group',
  answers: ['joined', 'ready', 'upgraded'],
  causes: [timeoutTooShort, wrongExpectation],
  async apply(question, evidence): Promise<Finding[] | Finding | undefined> {
    const { subject: group, window } = question;
    if (!isMachineGroup(group)) return undefined;
    const all = await machinesOf(group, evidence.objects);
    // A managed control plane has no Machines, and many pools have none either.
    if (
      all.length === 0 &&
      (group.kind === 'MachinePool' || (isControlPlane(group) && !group.field('spec.replicas').exists))
    )
      return undefined;
    const machines = all.filter(({ createdAt = 0 }) => createdAt <= window.to);
    const version = question.about === 'upgraded' ? (question.version ?? versionField(group).text) : undefined;
    const shortfall = shortfallOf(
      group,
      machines,
      question.about === 'joined' ? question.replicas : undefined,
      version,
    );

    const findings = followLaggards(group, machines, question.about === 'joined' ? 'joined' : 'ready', window);
    // A control plane adds its next Machine only once the others are healthy.
    if (findings.length === 0 && shortfall && isControlPlane(group))
      findings.push(...followLaggards(group, machines, 'ready', window));
    const behind = shortfall ?? findings[0]?.links[0];
    if (behind && findings.length > 0) {
      // A group whose controller is dead or failing leaves its Machines looking guilty: their conditions go stale.
      const next = ask(window, 'reconciled', group, ...(await evidence.objects.children(group, 'MachineSet')));
      return [...findings, { links: [behind], next, onlyIfExplained: true, lastResort: true }];
    }
    if (shortfall)
      return [
        await notActing(group, shortfall, window, evidence),
        stillRolling(group, all, shortfall, window) ?? [],
        neverAsked(group, shortfall, version) ?? [],
      ].flat();
    const condition = question.about === 'ready' ? question.condition : undefined;
    const stale = notReadyLink(group, window, ...(condition ? [condition] : []));
    if (!stale || stale.recovery) {
      const finished = finishedLate(group, all, window);
      if (finished || !stale) return finished;
    }
    // Every Machine has its Node, so a wait that still failed may have counted only the ready ones.
    const inferred = question.about === 'joined';
    const members = machines.slice(0, MOST_FOLLOWED);
    return [
      { links: [{ ...stale, inferred }], next: ask(window, 'ready', ...members), onlyIfExplained: true },
      {
        links: [{ ...stale, claim: `${stale.claim}, though its Machines are healthy` }],
        next: ask(window, 'reconciled', group),
        lastResort: true,
      },
    ];
  },
});
