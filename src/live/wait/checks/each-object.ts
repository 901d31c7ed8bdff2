import { healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Kind } from '../../api/kinds.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence, findNamed } from '../subject.ts';
import type { View } from '../view.ts';
import type { Question } from '../wait-file.ts';
import { targetOf } from '../wait-file.ts';

export type Requirement = {
  /** Completes "waiting for deployment/web to …". */
  goal: string;
  question: Omit<Question, 'target'>;
  /** Throws if the check makes no sense for this kind. */
  accept?(kind: Kind): void;
  /** A few words to follow the object's name, or undefined if it is as wanted. */
  shortfall(resource: Resource, kind: Kind): string | undefined;
};

/** A StatefulSet makes a failed Pod anew under the same name, and under a selector any controller may replace one. */
function isHopeless(resource: Resource, subject: Subject): boolean {
  const owners = resource.field('metadata.ownerReferences').items.map((owner) => owner.key('kind').text);
  const mayBeReplaced = subject.name ? owners.includes('StatefulSet') : owners.length > 0;
  return !mayBeReplaced && healthOf(resource).state === 'failed';
}

async function matching(view: View, subject: Subject, kind: Kind): Promise<Resource[]> {
  if (subject.name) return [(await findNamed(view, subject)).resource ?? []].flat();
  return view.objects(kind, { namespace: view.client.namespace, labelSelector: subject.selector });
}

/** A check that each object passes or fails by itself. There must be at least one, unless they are to be gone. */
export function eachObject(subject: Subject, requirement: Requirement): Check {
  const isDeletion = requirement.question.check === 'gone';
  async function judge(view: View): Promise<Verdict> {
    const kind = await view.kind(subject.kind);
    requirement.accept?.(kind);
    const about = (name: string): Question => ({
      ...requirement.question,
      target: targetOf(kind, view.client.namespace, name),
    });
    const resources = await matching(view, subject, kind);
    if (resources.length === 0) {
      const question = about(subject.name ?? `with ${subject.selector}`);
      const seen = subject.name ? absence(question.target) : `no ${kind.kind} matches`;
      return { state: isDeletion ? 'met' : 'pending', seen, question };
    }
    const short = resources.filter((resource) => requirement.shortfall(resource, kind));
    const hopeless = isDeletion ? undefined : short.find((resource) => isHopeless(resource, subject));
    const worst = hopeless ?? short[0];
    if (!worst)
      return { state: 'met', seen: subject.name ? `${kind.kind} ${subject.name}` : `${resources.length} found` };
    const tally = subject.name ? '' : `${short.length} of ${resources.length} to go: `;
    const what = hopeless ? healthOf(hopeless).summary : requirement.shortfall(worst, kind);
    return {
      state: hopeless ? 'hopeless' : 'pending',
      seen: `${tally}${worst.title} ${what}`,
      question: about(worst.name),
    };
  }
  return { goal: `${subject.text} to ${requirement.goal}`, judge };
}
