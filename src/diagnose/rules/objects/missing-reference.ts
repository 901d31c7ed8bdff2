import type { Condition } from '../../../evidence/objects/conditions.ts';
import { conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { missingReference } from '../../causes/object.ts';
import type { Reference } from '../../references.ts';
import { referencesOf } from '../../references.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, listed, titleOf } from '../../wording.ts';

const ABSENT = /not found|do(?:es)? not exist|could not find|DoesNotExist|NotFound/i;

const hintsAtAbsence = ({ verdict, type, reason, message }: Condition): boolean =>
  verdict !== 'good' && !type.startsWith('Node') && (reason.endsWith('Error') || ABSENT.test(`${reason} ${message}`));

async function explain(subject: Resource, { ref, field }: Reference, objects: Objects): Promise<Finding | undefined> {
  const here = objects.beside(subject);
  // Secrets are left out of nearly every dump, and a file that is there but unreadable proves nothing either.
  if (ref.kind === 'Secret' || (await objects.follow(subject, field)) || (await objects.versions(ref)).length > 0)
    return undefined;
  const condition = conditionsOf(subject).find(
    ({ verdict, reason, message }) =>
      verdict !== 'good' && message.includes(ref.kind) && ABSENT.test(`${reason} ${message}`),
  );
  if (!condition && !(await here.collected(ref.kind, ref.namespace))) return undefined;
  const others = await here.list({ kind: ref.kind, namespace: ref.namespace });
  const absence: Link = {
    claim: `No such ${ref.kind} exists${others.length > 0 ? `; there ${others.length > 1 ? 'are' : 'is'} only ${listed(others.map(({ name }) => name))}` : ''}`,
    evidence: others.slice(0, 2).map((other) => other.cite()),
    inferred: !condition,
  };
  const stated: Link[] = condition
    ? [{ claim: `It says: ${gist(condition.message)}`, evidence: [condition.cite()] }]
    : [];
  return {
    links: [
      {
        claim: `${subject.title} refers to ${titleOf(ref)}`,
        evidence: [(field.text ? field : field.key('name')).cite()],
        about: subject,
      },
      ...stated,
      ...(condition && others.length === 0 ? [] : [absence]),
    ],
    cause: {
      kind: missingReference,
      summary: `${subject.title} refers to ${titleOf(ref)}, which does not exist.`,
      culprit: ref,
      topic: ref.kind,
      fix: `Create ${titleOf(ref)}, or correct ${field.path.join('.')} in ${subject.title}.`,
      pace: 'stuck',
      // A collector may fail on one object. Only the controller's own word makes the absence certain.
      lead:
        !condition &&
        (here.damaged([ref.namespace]).length > 0 ||
          (conditionsOf(subject).length > 0 && !conditionsOf(subject).some(hintsAtAbsence))),
    },
  };
}

export const missingReferenceRule = defineRule({
  name: 'missing-reference',
  answers: ['reconciled'],
  causes: [missingReference],
  async apply({ subject }, { objects }) {
    if (subject.deletingSince || subject.origin.dump.stage === 'quoted') return undefined;
    const findings = await Promise.all(referencesOf(subject).map((reference) => explain(subject, reference, objects)));
    return findings.filter((finding) => finding !== undefined);
  },
});
