import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { outputWhileWaiting } from '../../../evidence/quoted/quoted-objects.ts';
import type { Citation } from '../../../formats/citation.ts';
import { namespacesIn } from '../../expectations/mentions.ts';
import { isWait, WANTS_TROUBLE, wordsOf } from '../../expectations/printed-objects.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { titleOf } from '../../wording.ts';
import { WORKLOAD_KINDS, workloadOf } from '../workloads/pods.ts';

const MOST_FOLLOWED = 5;
const HELM_WAITS = /\bhelm\b.{0,200}\b(?:install|upgrade)\b.{0,500}--(?:wait|atomic)\b/;
const HELM_FAILED = /(?:INSTALLATION|UPGRADE) FAILED|\bhelm\b/i;
const MAKES_NAMESPACE = /\b(?:creat|destroy)\w* (?:an? |the )?(?:\w+ )?namespace\b/i;

async function unreadyIn(namespace: string, window: Span, objects: Objects): Promise<Resource[]> {
  const lists = await Promise.all([...WORKLOAD_KINDS, 'Pod'].map((kind) => objects.list({ kind, namespace })));
  const all = lists.flat();
  const isOwned = (one: Resource): boolean =>
    all.some((other) => other !== one && other.title === titleOf(workloadOf(one)));
  const unready = all.filter((one) => (one.createdAt ?? 0) <= window.to && notReadyLink(one, window));
  return unready.filter((one) => !isOwned(one)).slice(0, MOST_FOLLOWED);
}

/** Helm marks what it installs with the name of the release, which is a word of its command. */
function isOfRelease({ annotations, labels }: Resource, command: string): boolean {
  const release = annotations['meta.helm.sh/release-name'] ?? labels['app.kubernetes.io/instance'];
  return release !== undefined && command.split(/[\s"'[\],]+/).includes(release);
}

/** A wait that names no object. Helm waits for all that it installed; any other test may well for something in its own namespace. */
export const ownNamespace = defineRule({
  name: 'own-namespace',
  answers: ['failure'],
  lastResort: true,
  causes: [],
  async apply({ test, failure, awaited, window }, { objects }) {
    if (awaited.length > 0 || !isWait(failure) || WANTS_TROUBLE.test(wordsOf(failure, test))) return undefined;
    const printed = HELM_FAILED.test(failure.message) ? outputWhileWaiting(test, failure) : [];
    const helm = printed.findLast(({ quote }) => HELM_WAITS.test(quote.slice(0, 1000)));
    const namespaceIn = ({ quote }: Citation): string | undefined => namespacesIn([quote])[0];
    const made = test.steps.filter(({ text }) => MAKES_NAMESPACE.test(text)).map(({ citation }) => citation);
    const citation = helm ?? made.findLast(namespaceIn);
    const namespace = citation && namespaceIn(citation);
    if (!citation || !namespace) return undefined;
    const claim = helm
      ? `Helm waited for what it installed in namespace ${namespace}`
      : `The test names no object, and its own namespace is ${namespace}`;
    return (await unreadyIn(namespace, window, objects)).map(
      (subject): Finding => ({
        links: [{ claim, evidence: [citation], inferred: true }],
        next: { about: 'ready', subject, window },
        onlyIfExplained: true,
        onlyLeads: !helm || !isOfRelease(subject, helm.quote),
      }),
    );
  },
});
