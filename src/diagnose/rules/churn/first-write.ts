import type { FieldChange } from '../../../evidence/objects/changes.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import { citeLine } from '../../../formats/citation.ts';
import { specWrite, statusWrite } from '../../causes/object.ts';
import { asLead } from '../../lead.ts';
import type { ChangedObject, Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { clock, gist, listed, plural, titleOf } from '../../wording.ts';
import { specWrites, topmostRespecified, visibleChange } from './diffs.ts';
import { changedLink, endsEarly, inOrderWritten, writesDuring } from './writes.ts';

const STATUS_WRITTEN = /subresource: status\s+time: "([^"]+)"/g;
const RECORD =
  'The field and its writer. The diff shows no value that differs, so it changed and changed back, or only metadata was printed. Run the suite under `flaketrace record`.';

function fromRecording(changed: readonly ChangedObject[], changes: FieldChange[], first: FieldChange): Finding {
  const { resource, field, from, to, manager } = first;
  const isUndone = changes.some(
    (later) => later.resource.id === resource.id && later.field === field && later !== first && later.to === from,
  );
  const change = `${manager ?? 'A writer'} changed ${field} of ${resource.title} from ${gist(from ?? 'nothing')} to ${gist(to ?? 'nothing')}${isUndone ? ', and later back' : ''}`;
  const kind = field.startsWith('status') ? statusWrite : specWrite;
  return {
    links: [changedLink(changed), { claim: change, evidence: [first.cite()], about: resource }],
    changes,
    cause: {
      kind,
      summary: `${change}.`,
      culprit: resource,
      topic: `${resource.kind} ${field}`,
      fix: `Find why ${manager ?? 'it'} writes ${field} of a ${resource.kind} that is at rest.`,
    },
  };
}

/** When its status was written, if the message's diff or else the dump shows that to be the last write. */
async function statusWriteOf(
  { ref, diff, resourceVersions, citation }: ChangedObject,
  objects: Objects,
): Promise<{ at: number; link: Link } | undefined> {
  const claim = (at: number): string => `The status of ${titleOf(ref)} was written at ${clock(at)}`;
  const times = Array.from(diff?.after.matchAll(STATUS_WRITTEN) ?? [], ([, time = '']) => time);
  const printed = times.find(
    (time) =>
      !diff?.before.includes(time) || (times.length === 1 && !diff.before.includes(`status\n    time: "${time}`)),
  );
  if (printed && Date.parse(printed)) {
    const at = Date.parse(printed);
    return {
      at,
      link: {
        claim: claim(at),
        evidence: [citeLine(diff?.added ?? [], printed.slice(-3, -1)) ?? citation],
        about: ref,
      },
    };
  }
  const version = (await objects.versions(ref)).find(
    (one) => one.field('metadata.resourceVersion').text === resourceVersions?.after,
  );
  const last = version
    ?.field('metadata.managedFields')
    .items.toSorted((a, b) => (a.key('time').time ?? 0) - (b.key('time').time ?? 0))
    .at(-1);
  const at = last?.key('subresource').text === 'status' ? last.key('time').time : undefined;
  return last && at ? { at, link: { claim: claim(at), evidence: [last.key('time').cite()], about: ref } } : undefined;
}

function shownLink(one: ChangedObject): Link[] {
  const shown = visibleChange(one);
  return shown ? [{ claim: `It now has ${gist(shown.text)}`, evidence: [shown.citation] }] : [];
}

/** Its spec or its metadata changed. That is only a lead unless the diff shows to what. */
function outsideStatus(changed: readonly ChangedObject[], one: ChangedObject, order: Link[]): Finding {
  const { ref } = one;
  const [spec, shown] = [specWrites(one), visibleChange(one)];
  const claim = `${spec ? 'The spec of ' : ''}${titleOf(ref)} changed during the check`;
  const summary = `${claim}${shown ? `, and now has ${gist(shown.text)}` : ''}.`;
  return {
    links: [
      changedLink(changed),
      ...order,
      { claim, evidence: [spec?.citation ?? one.citation], about: ref },
      ...shownLink(one),
    ],
    cause: { kind: specWrite, summary, culprit: ref, topic: ref.kind, lead: !shown },
    missing: ['A recording (`flaketrace record`), to name the writer and see whether another undoes it.'],
  };
}

async function fromDiffs(changed: readonly ChangedObject[], first: ChangedObject, objects: Objects): Promise<Finding> {
  const ordered = inOrderWritten(changed);
  const writes = await Promise.all(ordered.map((one) => statusWriteOf(one, objects)));
  const [written] = writes;
  const { ref } = first;
  const order: Link[] =
    ordered.length > 1
      ? [
          {
            claim: `${titleOf(ref)} has the lowest new resourceVersion, so it was written first and the rest followed`,
            evidence: [first.citation],
            about: ref,
            inferred: true,
          },
        ]
      : [];
  const shown = visibleChange(first);
  if (!written) {
    if (shown) return outsideStatus(changed, first, order);
    const summary = `${titleOf(ref)} was written first, but nothing shows which part.`;
    const cause = { kind: statusWrite, summary, culprit: ref, lead: true };
    return { links: [changedLink(changed), ...order], cause, missing: [RECORD] };
  }
  const together = ordered.filter((_, index) => Math.abs((writes[index]?.at ?? 0) - written.at) <= 1000);
  const kinds = listed([...new Set(together.map((one) => one.ref.kind))]);
  const summary =
    together.length > 1
      ? `${plural(together.length, 'object')} (${kinds}) had their status written at ${clock(written.at)}, ${titleOf(ref)} first.`
      : `${written.link.claim}.`;
  return {
    links: [changedLink(changed), ...order, written.link, ...shownLink(first)],
    cause: { kind: statusWrite, summary, culprit: ref, topic: ref.kind },
    missing: shown ? [] : [RECORD],
  };
}

/** With no deeper fault in sight, the cause is the first write, which the others only pass upward. */
export const firstWrite = defineRule({
  name: 'first-write',
  answers: ['stable'],
  general: true,
  causes: [statusWrite, specWrite],
  async apply({ changed }, { objects }): Promise<Finding | undefined> {
    const replaced = changed.find(({ change }) => change !== 'changed');
    if (replaced) {
      const claim = `${titleOf(replaced.ref)} was ${replaced.change} during the check`;
      const cause = {
        kind: specWrite,
        summary: `${claim}.`,
        culprit: replaced.ref,
        topic: `${replaced.ref.kind} ${replaced.change}`,
        lead: true,
      };
      return {
        links: [changedLink(changed), { claim, evidence: [replaced.citation], about: replaced.ref }],
        cause,
        missing: ['A recording (`flaketrace record`), to see the change that led to it.'],
      };
    }
    const changes = await writesDuring(changed, objects);
    // Of a condition's fields, its status says most.
    const telling =
      changes.find(({ resource, field }) => resource === changes[0]?.resource && field.endsWith('].status')) ??
      changes[0];
    if (telling) {
      const recorded = fromRecording(changed, changes, telling);
      return (await endsEarly(changed, objects))
        ? asLead(recorded, 'The rest of the recording, to see whether another writer undoes that.')
        : recorded;
    }
    const respecified = await topmostRespecified(changed, objects);
    if (respecified) return outsideStatus(changed, respecified, []);
    const [first] = inOrderWritten(changed);
    return first && fromDiffs(changed, first, objects);
  },
});
