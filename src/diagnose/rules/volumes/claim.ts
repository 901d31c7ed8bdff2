import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { accessMode, alreadyBound, storageClass, volumeCapacity, volumeSelector } from '../../causes/volume.ts';
import { quantity } from '../../classify/quantity.ts';
import { describeSelector, matchesSelector } from '../../classify/selectors.ts';
import { asLead } from '../../lead.ts';
import type { CauseKind, Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist, listed } from '../../wording.ts';

type Mismatch = { kind: CauseKind; why: string; fields: Field[] };

const texts = (list: Field): string[] => list.items.map(({ text }) => text ?? '');
const classOf = (resource: Resource): string =>
  resource.annotations['volume.beta.kubernetes.io/storage-class'] ?? resource.field('spec.storageClassName').text ?? '';

/** The binder's own checks. A volume that is taken comes last, since any free one is nearer to the mark. */
function mismatches(claim: Resource, volume: Resource): Mismatch[] {
  const both = (path: string, ofVolume = path): [Field, Field] => [
    claim.key('spec').field(path),
    volume.key('spec').field(ofVolume),
  ];
  const [size, modes, mode] = [
    both('resources.requests.storage', 'capacity.storage'),
    both('accessModes'),
    both('volumeMode'),
  ];
  const [selector, holder] = [claim.field('spec.selector'), volume.field('spec.claimRef')];
  const [asked, offered] = mode.map(({ text = 'Filesystem' }) => text);
  const isHeld =
    holder.exists &&
    (holder.key('name').text !== claim.name ||
      holder.key('namespace').text !== claim.namespace ||
      volume.field('status.phase').text === 'Released');
  const checks: [boolean, CauseKind, string, Field[]][] = [
    [
      classOf(claim) !== classOf(volume),
      storageClass,
      `it asks for class "${classOf(claim)}", and ${volume.title} has "${classOf(volume)}"`,
      both('storageClassName'),
    ],
    [
      !matchesSelector(selector, volume.labels),
      volumeSelector,
      `it selects ${describeSelector(selector)}, which ${volume.title} does not match`,
      [selector, volume.field('metadata.labels')],
    ],
    [
      texts(modes[0]).some((one) => !texts(modes[1]).includes(one)),
      accessMode,
      `it asks for ${listed(texts(modes[0]))}, and ${volume.title} offers ${listed(texts(modes[1]))}`,
      modes,
    ],
    [asked !== offered, accessMode, `it asks for a ${asked} volume, and ${volume.title} is a ${offered} one`, mode],
    [
      quantity(size[0].text) > quantity(size[1].text),
      volumeCapacity,
      `it requests ${size[0].text}, and ${volume.title} has ${size[1].text}`,
      size,
    ],
    [
      isHeld,
      alreadyBound,
      `${volume.title}, which would fit, is ${volume.field('status.phase').text ?? 'reserved'} for claim ${holder.key('name').text}`,
      [holder.key('name')],
    ],
  ];
  return checks.filter(([fails]) => fails).map(([, kind, why, fields]) => ({ kind, why, fields }));
}

function unbound(claim: Resource, kind: CauseKind, why: string, link: Omit<Link, 'claim'>, fix?: string): Finding {
  return {
    links: [{ claim: why.replace(/^[a-z]/, (letter) => letter.toUpperCase()), ...link }],
    cause: {
      kind,
      summary: `${claim.title} cannot bind: ${why}.`,
      culprit: claim,
      topic: claim.name.replace(/-\d+$/, ''),
      fix,
      pace: 'stuck',
    },
  };
}

function nearestVolume(claim: Resource, volumes: readonly Resource[]): Finding | undefined {
  // A volume of another class, or one that is taken, is further from the mark than one of the wrong size.
  const distance = (all: Mismatch[]): number =>
    all.reduce((sum, { kind }) => sum + (kind === storageClass || kind === alreadyBound ? 1.5 : 1), 0);
  const [nearest] = volumes.map((volume) => mismatches(claim, volume)).sort((a, b) => distance(a) - distance(b));
  const [first] = nearest ?? [];
  if (!first) return undefined;
  const evidence = first.fields.map((field) => field.cite());
  const path = first.fields[0]?.path.join('.');
  const fix =
    first.kind === alreadyBound
      ? `Create a volume for ${claim.title}, or free the one that is taken.`
      : `Change ${path} in ${claim.title}, or create a volume that fits it.`;
  return unbound(claim, first.kind, first.why, { evidence }, fix);
}

async function notProvisioned(
  claim: Resource,
  provisioner: string,
  window: Span,
  { events, objects }: Evidence,
): Promise<Finding | undefined> {
  const all = await events.about(claim);
  const failed = all.findLast(({ reason }) => reason === 'ProvisioningFailed');
  if (failed) {
    const finding = unbound(
      claim,
      storageClass,
      `${provisioner} fails to provision it: ${gist(failed.message)}`,
      { evidence: [failed.cite()] },
      `Mend what ${provisioner} objects to.`,
    );
    return {
      ...finding,
      next: { about: 'error', subject: claim, text: failed.message, citation: failed.cite(), window },
    };
  }
  const asked =
    claim.field('metadata.annotations').entries.find(([key]) => key.endsWith('/storage-provisioner'))?.[1] ??
    all.findLast(({ reason }) => reason === 'ExternalProvisioning');
  if (!asked) return undefined;
  const words = provisioner
    .split(/[./]/)
    .filter((word) => word.length > 2 && !/^(?:com|org|k8s|csi|kubernetes|storage)$/.test(word));
  const pods = (await objects.beside(claim).list({ kind: 'Pod' })).filter(
    (pod) =>
      /provisioner|csi/.test(pod.name) && words.some((word) => pod.name.includes(word)) && notReadyLink(pod, window),
  );
  const { links, cause } = unbound(
    claim,
    storageClass,
    `its provisioner, ${provisioner}, has made no volume for it`,
    { evidence: [asked.cite()], inferred: true },
    `Check that the provisioner ${provisioner} is installed and running.`,
  );
  return {
    links,
    next: pods.map((subject): Question => ({ about: 'ready', subject, window })),
    cause: cause && { ...cause, lead: window.to - (claim.createdAt ?? 0) < 30_000 },
  };
}

async function explain(claim: Resource, window: Span, evidence: Evidence): Promise<Finding | undefined> {
  const here = evidence.objects.beside(claim);
  const [name, field, named] = [classOf(claim), claim.field('spec.storageClassName'), claim.field('spec.volumeName')];
  const volumes = await here.list({ kind: 'PersistentVolume', name: named.text || undefined });
  const knowsVolumes = await here.collected('PersistentVolume');
  if (named.text && volumes.length === 0)
    return knowsVolumes
      ? unbound(claim, volumeSelector, `it names PersistentVolume ${named.text}, which does not exist`, {
          evidence: [named.cite()],
        })
      : undefined;

  const classes = await here.list({ kind: 'StorageClass' });
  const provisioner =
    classes.find((one) => one.name === name)?.key('provisioner').text ??
    claim.annotations['volume.kubernetes.io/storage-provisioner'];
  if (!named.text && provisioner && provisioner !== 'kubernetes.io/no-provisioner')
    return notProvisioned(claim, provisioner, window, evidence);
  if (!named.text && name && !provisioner && !volumes.some((volume) => classOf(volume) === name)) {
    const events = await evidence.events.about(claim);
    const event = events.findLast(({ message }) => /storageclass.{0,400} not found/.test(message));
    if (!event && classes.length === 0 && events.length > 0)
      return notProvisioned(claim, `the provisioner of ${name}`, window, evidence);
    const fix = `Create StorageClass ${name}${classes.length > 0 ? `, or use ${listed(classes.map((one) => one.name))}` : ', or name one that exists'}.`;
    const link = {
      evidence: [field.cite(), ...(event ? [event.cite()] : [])],
      inferred: !event && classes.length === 0,
    };
    return unbound(claim, storageClass, `its StorageClass, ${name}, does not exist`, link, fix);
  }
  if (volumes.length > 0) return nearestVolume(claim, volumes);
  const why = name
    ? `StorageClass ${name} provisions nothing, and there is no volume`
    : 'it has no StorageClass, and there is no volume';
  const finding = unbound(
    claim,
    storageClass,
    why,
    { evidence: [field.cite()], inferred: !knowsVolumes },
    'Create a PersistentVolume for it, or give it a StorageClass with a provisioner.',
  );
  // A dump with a file for each object leaves no trace of a kind that has none. One with a file for each kind does.
  const isFilePerObject = claim.cite().path.includes(`/${claim.name}.`);
  return knowsVolumes || isFilePerObject
    ? finding
    : asLead(finding, 'The PersistentVolumes, to see whether one nearly fits.');
}

export const claimRule = defineRule({
  name: 'claim',
  answers: ['ready'],
  kinds: ['PersistentVolumeClaim'],
  causes: [storageClass, volumeCapacity, accessMode, volumeSelector, alreadyBound],
  async apply({ subject: claim, window }, evidence): Promise<Finding | undefined> {
    const phase = claim.field('status.phase');
    if (!/^(?:Pending|Lost)$/.test(phase.text ?? '')) return undefined;
    const symptom: Link = { claim: `${claim.title} is ${phase.text}`, evidence: [phase.cite()], about: claim };
    const finding = await explain(claim, window, evidence);
    if (finding) return { ...finding, links: [symptom, ...finding.links] };
    // Such a claim binds only once its Pod has a Node.
    const users = (await evidence.objects.beside(claim).list({ kind: 'Pod', namespace: claim.namespace })).filter(
      (pod) =>
        pod
          .field('spec.volumes')
          .items.some((volume) => volume.field('persistentVolumeClaim.claimName').text === claim.name),
    );
    return { links: [symptom], next: users.map((subject): Question => ({ about: 'ready', subject, window })) };
  },
});
