import type { FieldChange } from '../../../evidence/objects/changes.ts';
import { fieldChanges } from '../../../evidence/objects/changes.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { ChangedObject, Link } from '../../rule.ts';
import { listed, plural } from '../../wording.ts';

const revisionOf = (resource: Resource): number => Number(resource.field('metadata.resourceVersion').text);

/** The objects in the order of their last writes. Kubernetes calls resourceVersion opaque, so this is an inference. */
export function inOrderWritten(changed: readonly ChangedObject[]): ChangedObject[] {
  const order = ({ resourceVersions }: ChangedObject): number =>
    Number(resourceVersions?.after ?? Number.MAX_SAFE_INTEGER);
  return changed.toSorted((a, b) => order(a) - order(b));
}

/** The versions of an object that the artifacts hold, from the one that the check began with to the one it failed on. */
export async function versionsDuring({ ref, resourceVersions }: ChangedObject, objects: Objects): Promise<Resource[]> {
  const all = await objects.versions(ref);
  const [before, after] = [Number(resourceVersions?.before), Number(resourceVersions?.after)];
  // A stream keeps field ownership and the times of writes, so its copy of a version is the better one.
  const streamLast = all.toSorted((a, b) => +(a.origin.dump.stage === 'stream') - +(b.origin.dump.stage === 'stream'));
  const unique = [...new Map(streamLast.map((version) => [revisionOf(version), version])).values()];
  return unique
    .filter((version) => revisionOf(version) >= before && revisionOf(version) <= after)
    .sort((a, b) => revisionOf(a) - revisionOf(b));
}

/** Every field change that the artifacts show during the check, in order. */
export async function writesDuring(changed: readonly ChangedObject[], objects: Objects): Promise<FieldChange[]> {
  const changes = await Promise.all(changed.map(async (one) => fieldChanges(await versionsDuring(one, objects))));
  return changes.flat().sort((a, b) => revisionOf(a.resource) - revisionOf(b.resource));
}

/** A stream shows some of these objects, but not as far as the versions that the check failed on. */
export async function endsEarly(changed: readonly ChangedObject[], objects: Objects): Promise<boolean> {
  for (const { ref, resourceVersions } of changed) {
    const last = (await objects.versions(ref)).findLast(({ origin }) => origin.dump.stage === 'stream');
    if (last && revisionOf(last) < Number(resourceVersions?.after)) return true;
  }
  return false;
}

export function changedLink(changed: readonly ChangedObject[]): Link {
  const ordered = inOrderWritten(changed);
  const kinds = listed([...new Set(ordered.map(({ ref }) => ref.kind))]);
  return {
    claim: `${plural(changed.length, 'object')} changed: ${kinds}`,
    evidence: ordered.slice(0, 1).map(({ citation }) => citation),
  };
}
