import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { neverJoined, notProvisioned, versionSkew } from '../../causes/node.ts';
import { isControlPlane, workloadObjects } from '../../machines.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { plural } from '../../wording.ts';
import { ask } from './machine-parts.ts';

async function nodesOf(pool: Resource, objects: Objects): Promise<Resource[]> {
  const ids = pool.field('spec.providerIDList').items.map(({ text }) => text);
  const names = pool.field('status.nodeRefs').items.map((ref) => ref.key('name').text);
  const nodes = await workloadObjects(pool, objects).list({ kind: 'Node' });
  return nodes.filter((node) => names.includes(node.name) || ids.includes(node.field('spec.providerID').text ?? '-'));
}

function withoutNode(pool: Resource, nodes: Resource[], symptom: Link, window: Span): Finding | undefined {
  const ids = pool.field('spec.providerIDList').items;
  const orphan = ids.find(({ text }) => !nodes.some((node) => node.field('spec.providerID').text === text));
  if (!orphan || pool.field('status.nodeRefs').items.length >= ids.length) return undefined;
  return {
    links: [
      symptom,
      { claim: `Its instance ${orphan.text} has no Node`, evidence: [orphan.cite()], inferred: nodes.length === 0 },
    ],
    next: { about: 'booted', subject: pool, host: orphan.text?.split('/').at(-1), window },
    cause: {
      kind: neverJoined,
      summary: `An instance of ${pool.title}, ${orphan.text}, never registered as a Node.`,
      culprit: pool,
      topic: 'MachinePool',
      pace: 'stuck',
    },
  };
}

async function explainPool(
  pool: Resource,
  version: string | undefined,
  window: Span,
  objects: Objects,
): Promise<Finding[]> {
  const nodes = await nodesOf(pool, objects);
  const old = version ? nodes.filter((node) => node.field('status.nodeInfo.kubeletVersion').text !== version) : [];
  const outdated: Link | undefined = old[0] && {
    claim: `${pool.title} still has ${plural(old.length, 'Node')} of an older version`,
    evidence: [old[0].field('status.nodeInfo.kubeletVersion').cite()],
    about: pool,
  };
  const symptom = outdated ?? notReadyLink(pool, window);
  if (!symptom) return [];
  const unready = nodes.filter((node) => notReadyLink(node, window, 'Ready'));
  const healthy = nodes.filter((node) => !unready.includes(node));
  if (unready.length > 0)
    return unready.map((node) => ({
      links: [{ ...symptom, healthy }],
      next: { about: 'ready', subject: node, window },
    }));
  const orphaned = withoutNode(pool, nodes, symptom, window);
  if (orphaned) return [orphaned];

  const template = pool.field('spec.template.spec');
  const [config, instances] = await Promise.all(
    ['bootstrap.configRef', 'infrastructureRef'].map((path) => objects.follow(pool, template.field(path))),
  );
  const next = ask(window, 'reconciled', config, instances, pool);
  const stalled = instances && notReadyLink(instances, window);
  const cause = outdated
    ? {
        kind: versionSkew,
        summary: `The Nodes of ${pool.title} were not replaced with ${version}.`,
        culprit: pool,
        lead: true,
      }
    : {
        kind: notProvisioned,
        summary: `${(instances ?? pool).title} did not provide all of its instances.`,
        culprit: instances ?? pool,
        topic: instances?.kind,
        pace: 'stuck' as const,
        lead: !stalled || stalled.recovery !== undefined,
      };
  return [{ links: stalled ? [symptom, stalled] : [symptom], next, cause }];
}

/** A MachinePool or a managed control plane whose provider keeps its instances to itself. */
export const machinelessGroup = defineRule({
  name: 'machineless-group',
  answers: ['joined', 'ready', 'upgraded'],
  causes: [neverJoined, notProvisioned, versionSkew],
  async apply(question, { objects }) {
    const { subject, window } = question;
    const isManaged = isControlPlane(subject) && !subject.field('spec.replicas').exists;
    if ((subject.kind !== 'MachinePool' && !isManaged) || (await objects.children(subject, 'Machine')).length > 0)
      return undefined;
    if (!isManaged)
      return explainPool(
        subject,
        question.about === 'upgraded'
          ? (question.version ?? subject.field('spec.template.spec.version').text)
          : undefined,
        window,
        objects,
      );
    const symptom = notReadyLink(subject, window);
    const summary = `${subject.title} did not become ready.`;
    return (
      symptom && {
        links: [symptom],
        next: { about: 'reconciled', subject, window },
        cause: { kind: notProvisioned, summary, culprit: subject, lead: true },
      }
    );
  },
});
