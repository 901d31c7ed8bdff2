import type { FieldChange } from '../../../evidence/objects/changes.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import { groupBy } from '../../../formats/group-by.ts';
import { fieldConflict } from '../../causes/object.ts';
import type { ChangedObject, Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, listed, plural } from '../../wording.ts';
import { specWrites, topmostRespecified } from './diffs.ts';
import { changedLink, versionsDuring, writesDuring } from './writes.ts';

const RECORD = 'A recording (`flaketrace record`), to name the field and each writer.';

function isFight(writes: readonly FieldChange[]): boolean {
  const isUndone = writes.some(({ to }, index) => writes.slice(0, index).some(({ from }) => from === to));
  return isUndone && new Set(writes.map(({ manager }) => manager)).size > 1;
}

function inRecording(changed: readonly ChangedObject[], changes: FieldChange[]): Finding | undefined {
  const byField = groupBy(changes, ({ resource, field }) => `${resource.id} ${field}`);
  const fight = [...byField.values()].find(isFight);
  const [first] = fight ?? [];
  if (!fight || !first) return undefined;
  const { resource, field } = first;
  const turns = [...new Map(fight.map((write) => [write.manager, write])).values()];
  const sides = listed(turns.map(({ manager, to }) => `${manager} (${gist(to ?? 'removes it')})`));
  const links = turns.map(
    (write): Link => ({
      claim: `${write.manager} set ${field} of ${resource.title} to ${gist(write.to ?? 'nothing')}`,
      evidence: [write.cite()],
      about: resource,
    }),
  );
  const summary = `${sides} fight over ${field} of ${resource.title}: it changed ${plural(fight.length, 'time')}.`;
  return {
    links: [changedLink(changed), ...links],
    changes,
    cause: { kind: fieldConflict, summary, culprit: resource, topic: `${resource.kind} ${field}` },
  };
}

/** Two dumps show no field flipping, but a generation that rose by several does show repeated writes of the spec. */
async function betweenDumps(
  changed: readonly ChangedObject[],
  changes: FieldChange[],
  objects: Objects,
): Promise<Finding | undefined> {
  for (const one of changed) {
    const versions = await versionsDuring(one, objects);
    const [before, after] = [versions[0], versions.at(-1)];
    if (versions.length !== 2 || !before || !after) continue;
    const writes = (after.field('metadata.generation').number ?? 0) - (before.field('metadata.generation').number ?? 0);
    const managers = new Set(
      versions.flatMap((version) =>
        version
          .field('metadata.managedFields')
          .items.filter((entry) => !entry.key('subresource').exists)
          .map((entry) => entry.key('manager').text ?? ''),
      ),
    );
    if (writes < 3 || managers.size < 2) continue;
    const claim = `The spec of ${after.title} was written ${writes} times; its field managers are ${listed([...managers])}`;
    return {
      links: [
        changedLink(changed),
        { claim, evidence: [after.field('metadata.generation').cite()], about: after, inferred: true },
      ],
      changes,
      cause: { kind: fieldConflict, summary: `${claim}.`, culprit: after, topic: after.kind },
      missing: [RECORD],
    };
  }
  return undefined;
}

/** A controller that applies a spec does so again only to undo another's write. */
async function inDiffs(
  changed: readonly ChangedObject[],
  window: Span,
  objects: Objects,
): Promise<Finding | undefined> {
  const one = await topmostRespecified(changed, objects);
  const [writes, resource] = [one && specWrites(one), one && (await objects.get(one.ref))];
  const applier = resource
    ?.field('metadata.managedFields')
    .items.find(
      (entry) =>
        entry.key('operation').text === 'Apply' &&
        !entry.key('subresource').exists &&
        (entry.key('time').time ?? 0) > window.from,
    );
  if (!resource || !applier || !writes || writes.count < 2) return undefined;
  const manager = applier.key('manager').text;
  const claim = `The spec of ${resource.title} was written ${writes.count} times`;
  return {
    links: [
      changedLink(changed),
      { claim, evidence: [writes.citation], about: resource },
      {
        claim: `${manager} applied it again, to undo a change`,
        evidence: [applier.key('time').cite()],
        inferred: true,
      },
    ],
    cause: {
      kind: fieldConflict,
      summary: `${claim}: something changes what ${manager} applies.`,
      culprit: resource,
      topic: resource.kind,
    },
    missing: [RECORD],
  };
}

export const fieldConflictRule = defineRule({
  name: 'field-conflict',
  answers: ['stable'],
  causes: [fieldConflict],
  async apply({ changed, window }, { objects }) {
    const changes = await writesDuring(changed, objects);
    return (
      inRecording(changed, changes) ??
      (await betweenDumps(changed, changes, objects)) ??
      inDiffs(changed, window, objects)
    );
  },
});
