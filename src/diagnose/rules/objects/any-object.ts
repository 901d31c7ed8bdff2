import { conditionsOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition, healthOf } from '../../../evidence/objects/health.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { controllerError } from '../../causes/controller.ts';
import { innermost } from '../../classify/volatile.ts';
import { isMachineGroup } from '../../machines.ts';
import { referencesOf } from '../../references.ts';
import type { Cause, Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';

const MOST_FOLLOWED = 20;
/** These have rules of their own, which know better what they depend on. */
const hasOwnWalk = (subject: Resource): boolean =>
  ['', 'apps', 'batch'].includes(subject.group) ||
  isMachineGroup(subject) ||
  (subject.group === 'cluster.x-k8s.io' && /^(?:Cluster|Machine)$/.test(subject.kind));

/** What it owns, what its spec points at, and what its failed conditions name. */
async function dependenciesOf(subject: Resource, objects: Objects): Promise<Resource[]> {
  const words = conditionsOf(subject).flatMap(({ verdict, message }) =>
    verdict === 'good' ? [] : (message.slice(0, 500).match(/[a-z0-9]+(?:[-.][a-z0-9]+)+|(?<=")[a-z0-9]+(?=")/g) ?? []),
  );
  const found = await Promise.all([
    objects.children(subject),
    ...referencesOf(subject).map(({ field }) => objects.follow(subject, field)),
    ...words.slice(0, 5).map((name) => objects.beside(subject).list({ namespace: subject.namespace, name })),
  ]);
  const owners = await objects.owners(subject);
  return [...new Set(found.flat())]
    .filter((one) => one !== undefined)
    .filter((one) => one !== subject && !owners.includes(one));
}

function symptomOf(subject: Resource, window: Span, type?: string): Link | undefined {
  const link = notReadyLink(subject, window, ...(type ? [type] : []));
  if (link || healthOf(subject).state !== 'unknown' || subject.key('status').entries.length > 0) return link;
  return {
    claim: `${subject.title} has no status: no controller has reported on it`,
    evidence: [subject.cite()],
    about: subject,
  };
}

/** With nothing deeper, the object's own word on its failure is still worth giving, as a lead. */
function ownWord(subject: Resource): Cause | undefined {
  const failed = conditionsOf(subject).find(
    ({ verdict, reason, message }) =>
      verdict === 'bad' && message && /fail|error|invalid/i.test(`${reason} ${message}`),
  );
  return (
    failed && {
      kind: controllerError,
      summary: `${subject.title} reports ${gist(describeCondition(failed))}.`,
      culprit: subject,
      topic: innermost(failed.message),
      lead: true,
    }
  );
}

/** The walk for kinds that no rule knows: conditions, dependants, references, then the controller. */
export const anyObject = defineRule({
  name: 'any-object',
  answers: ['ready', 'upgraded'],
  general: true,
  causes: [controllerError],
  async apply(question, { objects }): Promise<Finding | undefined> {
    const { subject, window } = question;
    if (hasOwnWalk(subject))
      return question.about === 'upgraded' && !subject.group.includes('.')
        ? { links: [], next: { about: 'ready', subject, window } }
        : undefined;
    const symptom = symptomOf(subject, window, question.about === 'ready' ? question.condition : undefined);
    if (!symptom) return undefined;
    if (subject.deletingSince) return { links: [], next: { about: 'gone', subject, window } };
    const unready = (await dependenciesOf(subject, objects))
      .filter((one) => notReadyLink(one, window))
      .slice(0, MOST_FOLLOWED);
    const next: Question[] = [
      ...unready.map((one): Question => ({ about: 'ready', subject: one, window })),
      { about: 'reconciled', subject, window },
    ];
    return {
      links: [symptom],
      next,
      cause: ownWord(subject),
      missing: [`The log of the controller of ${subject.kind}s around that time.`],
    };
  },
});
