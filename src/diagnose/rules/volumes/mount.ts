import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { missingConfigMap, missingSecret } from '../../causes/config.ts';
import { volumeAttach } from '../../causes/volume.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { gist } from '../../wording.ts';
import { absentObject } from '../admission/absent-object.ts';
import { appOf, containersOf, hasRun } from '../workloads/pods.ts';

type MountError = { text: string; citation: Citation; span: Span };

/** The kubelet's summary of a wait, and its hiccups while a new Pod's caches fill. */
const SAYS_LITTLE = /^Unable to (?:attach or )?mount volumes|failed to sync \w+ cache|not registered/;
const AFTER_MOUNTING = /^(?:Pull|Created|Started|FailedCreatePodSandBox)/;

async function mountError(pod: Resource, { events, logs }: Evidence): Promise<MountError | undefined> {
  const failures = (await events.about(pod)).filter(({ reason }) =>
    /^Failed(?:Mount|AttachVolume|MapVolume)$/.test(reason),
  );
  const event = failures.findLast(({ message }) => !SAYS_LITTLE.test(message)) ?? failures.at(-1);
  if (event)
    return { text: event.message, citation: event.cite(), span: { from: event.first ?? 0, to: event.last ?? 0 } };
  const entries = await logs.search(logs.ofNode(pod.field('spec.nodeName').text ?? '', 'kubelet'), {
    containing: `pod "${pod.name}"`,
    where: ({ text }) => /(?:Mount|Attach)Volume\.\w+ failed/.test(text),
  });
  const last = entries.at(-1);
  const text = last?.text
    .replace(/^.*?Error: (?=\w+Volume\.)/s, '')
    .replace(/ \(UniqueName: .{0,2000}?\(UID: "[^"]{0,100}"\) /, '');
  return (
    last && { text: text ?? '', citation: last.cite(/ : .*/), span: { from: entries[0]?.at ?? 0, to: last.at ?? 0 } }
  );
}

/** The Secrets and ConfigMaps that the Pod's volumes cannot do without. */
function sourcesOf(pod: Resource, volume?: string): { kind: string; name: string; citation: Citation }[] {
  const volumes = pod.field('spec.volumes').items.filter((one) => !volume || one.key('name').text === volume);
  return volumes
    .flatMap((one) => [one, ...one.field('projected.sources').items])
    .flatMap((one) => [['Secret', one.key('secret')] as const, ['ConfigMap', one.key('configMap')] as const])
    .flatMap(([kind, source]) => {
      const field = source.key(source.key('secretName').exists ? 'secretName' : 'name');
      const isNeeded = field.text && source.key('optional').value !== true && field.text !== 'kube-root-ca.crt';
      return isNeeded ? [{ kind, name: field.text ?? '', citation: field.cite() }] : [];
    });
}

/** With no Events and no kubelet log, only the dump's gaps are left. Most dumps leave Secrets out. */
async function absentSources(pod: Resource, symptom: Link, { objects }: Evidence): Promise<Finding[]> {
  const here = objects.beside(pod);
  const findings: Finding[] = [];
  for (const { kind, name, citation } of sourcesOf(pod)) {
    const ref = { kind, name, namespace: pod.namespace };
    if (await here.get(ref)) continue;
    const cause = absentObject(kind === 'Secret' ? missingSecret : missingConfigMap, ref, pod);
    const isCertain = await here.collected(kind, pod.namespace);
    findings.push({
      links: [
        symptom,
        { claim: `It mounts ${kind} ${name}, which is not in the dump`, evidence: [citation], inferred: true },
      ],
      cause: isCertain ? cause : { ...cause, summary: `${pod.title} may be waiting for ${kind} ${name}.`, lead: true },
    });
  }
  return findings;
}

export const mount = defineRule({
  name: 'mount',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [volumeAttach, missingSecret, missingConfigMap],
  async apply({ subject: pod, window }, evidence): Promise<Finding[] | Finding | undefined> {
    const notReady = notReadyLink(pod, window);
    if (!notReady || !pod.field('spec.nodeName').text || pod.field('spec.volumes').items.length === 0) return undefined;
    const events = await evidence.events.about(pod);
    // Volumes are mounted before the sandbox is made, which gives the Pod its address.
    const gotPast =
      containersOf(pod).some(
        (one) => hasRun(one) || /Err|BackOff/.test(one.status.field('state.waiting.reason').text ?? ''),
      ) ||
      (pod.field('status.podIP').exists && pod.field('spec.hostNetwork').value !== true) ||
      events.some(({ reason }) => AFTER_MOUNTING.test(reason));
    if (gotPast && !notReady.recovery) return undefined;
    const symptom: Link = notReady.recovery ? notReady : { ...notReady, claim: `${pod.title} never started` };
    const error = await mountError(pod, evidence);
    if (!error) return gotPast || events.length > 0 ? undefined : absentSources(pod, symptom, evidence);
    if (gotPast && shareOf(error.span, window) < 0.4) return undefined;

    const { text, citation } = error;
    const links = [symptom, { claim: `A volume could not be mounted: ${gist(text)}`, evidence: [citation] }];
    const [, type, key] = /references non-existent (secret|config) key: (\S+)/.exec(text) ?? [];
    const source = sourcesOf(pod, /for volume "([^"]+)"/.exec(text)?.[1]).find(({ kind }) =>
      kind.toLowerCase().startsWith(type ?? '-'),
    );
    if (source) {
      const ref = { kind: source.kind, name: source.name, namespace: pod.namespace };
      return { links, cause: absentObject(type === 'secret' ? missingSecret : missingConfigMap, ref, pod, key) };
    }
    return {
      links,
      next: { about: 'error', subject: pod, text, citation, window },
      cause: {
        kind: volumeAttach,
        summary: `${pod.title} cannot get its volume: ${gist(text)}.`,
        culprit: pod,
        topic: appOf(pod),
        pace: gotPast ? 'slow' : 'stuck',
        lead: SAYS_LITTLE.test(text),
      },
    };
  },
});
