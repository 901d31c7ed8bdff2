import type { Evidence } from '../../../evidence/evidence.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { namespacesIn, wantsGone } from '../../expectations/mentions.ts';
import { isWait, WANTS_TROUBLE, wordsOf } from '../../expectations/printed-objects.ts';
import type { Finding, Link, Question } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { titleOf } from '../../wording.ts';
import { loggedRefusal } from '../workloads/logged-refusal.ts';
import { refusedPods } from '../workloads/missing-pods.ts';
import { hasEnded, representatives, WORKLOAD_KINDS, workloadOf } from '../workloads/pods.ts';

const MENTION = /\b([A-Za-z]{3,63}) (?=["']?(?:([a-z\d-]{1,63})\/)?([a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?))/g;
/** Pods that share the name of one of these need it, and do not make it. */
const RUNS_NOTHING = /^(?:Pod|Secret|ConfigMap|ServiceAccount|PersistentVolumeClaim)$/;
/** Its Pods go when it is scaled down, too. */
const SCALES_DOWN = /\bscaled? (?:down|to (?:0|zero))\b/i;

/** `isGuess`: only their names tie the Pods to it. */
export type Uncollected = { ref: ObjectRef; pods: Resource[]; isGuess: boolean; wantsGone: boolean };

async function podsNamedFor(ref: ObjectRef, isGuess: boolean, { objects }: Evidence): Promise<Resource[]> {
  const pods = await objects.list({ kind: 'Pod', namespace: ref.namespace });
  return pods.filter((pod) => {
    const { kind, name } = workloadOf(pod);
    return isGuess ? `${name}-`.startsWith(`${ref.name}-`) : kind === ref.kind && name === ref.name;
  });
}

/** What a wait names, where the dump has Pods but not that kind. A workload cluster's stock dump is such a one. */
export async function uncollectedSubject(
  { test, failure, awaited }: Question<'failure'>,
  evidence: Evidence,
): Promise<Uncollected | undefined> {
  const { objects } = evidence;
  const said = wordsOf(failure, test);
  if (awaited.length > 0 || !isWait(failure) || WANTS_TROUBLE.test(said) || !(await objects.collected('Pod')))
    return undefined;
  const namespaces = namespacesIn([said, ...test.steps.slice(0, failure.stepsBefore).map(({ text }) => text)]);
  for (const [, word = '', stated, name = ''] of said.matchAll(MENTION)) {
    const workloadKind = WORKLOAD_KINDS.find((one) => one.toLowerCase() === word.toLowerCase());
    const [kind, isGuess] = [workloadKind ?? word, !workloadKind];
    if (isGuess && (!stated || !/^[A-Z]/.test(word) || RUNS_NOTHING.test(word))) continue;
    for (const namespace of stated ? [stated] : namespaces) {
      if (await objects.collected(kind, namespace)) continue;
      const ref = { kind, namespace, name };
      const pods = await podsNamedFor(ref, isGuess, evidence);
      if (pods.length > 0 || (stated && !isGuess))
        return { ref, pods, isGuess, wantsGone: wantsGone(said) || SCALES_DOWN.test(said) };
    }
  }
  return undefined;
}

function belonging({ ref, isGuess }: Uncollected, pod: Resource): Link {
  return {
    claim: `${titleOf(ref)} is not in the dump, but ${isGuess ? `${pod.title} is named after it` : `its ${pod.title} is`}`,
    evidence: [pod.field(isGuess ? 'metadata.name' : 'metadata.ownerReferences').cite()],
    inferred: isGuess,
    about: ref,
  };
}

export const uncollectedWorkload = defineRule({
  name: 'uncollected-workload',
  answers: ['failure'],
  causes: [],
  async apply(question, evidence): Promise<Finding[] | undefined> {
    const { window } = question;
    const subject = await uncollectedSubject(question, evidence);
    if (!subject) return undefined;
    const { ref, isGuess, wantsGone } = subject;
    const pods = subject.pods.filter(({ createdAt = 0 }) => createdAt <= window.to);
    const unready = pods.filter((pod) => (wantsGone ? pod.deletingSince : notReadyLink(pod, window)));
    // Ended Pods stay beside those that replaced them.
    const live = unready.filter((pod) => !hasEnded(pod));
    const isReplaced = pods.some((pod) => !unready.includes(pod));
    const missing = [`${titleOf(ref)} itself: that kind was not collected.`];
    const findings = representatives(live.length > 0 || isReplaced ? live : unready).map(
      (pod): Finding => ({
        links: [belonging(subject, pod)],
        next: { about: pod.deletingSince ? 'gone' : 'ready', subject: pod, window },
        missing,
      }),
    );
    const refusal = isGuess || wantsGone ? undefined : await loggedRefusal(ref, pods, window, evidence.logs);
    if (refusal) findings.push(refusedPods(ref, refusal, window));
    return findings.length > 0 ? findings : [{ links: [], missing }];
  },
});
