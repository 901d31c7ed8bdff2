import type { Resource } from './resource.ts';

/** The API server writes a status for these even where it is empty. */
const ALWAYS_HAS_STATUS = /^(?:Pod|Node|PersistentVolume(?:Claim)?|Deployment|ReplicaSet|DaemonSet|StatefulSet|Job)$/;

/** An applier also owns the fields that it leaves empty, so only updates count. The YAML reader skips these trees. */
const UPDATE = /^ {2}- apiVersion: (\S+)\r?\n.*\r?\n {4}fieldsV1:\r?\n((?: {6}.*\r?\n)+).*\r?\n {4}operation: Update/gm;
const OWNED_KEY = /^ {6}( {2})?f:(\w+):/gm;

/** The fields that managedFields shows to have been written, such as `spec.replicas`. */
function* writtenFields(text: string, apiVersion: string | undefined): Generator<string> {
  for (const [, version, tree = ''] of text.matchAll(UPDATE)) {
    let part = '';
    for (const [, isInside, key = ''] of version === apiVersion ? tree.matchAll(OWNED_KEY) : []) {
      if (!isInside) part = key;
      else if (part === 'spec' || part === 'status') yield `${part}.${key}`;
    }
  }
}

/** Its keys are sorted, so what a cut took sorts after its last one. */
function lacksItsEnd(text: string, resource: Resource): boolean {
  const [part, fields] = resource.entries.at(-1) ?? [];
  if (part !== 'metadata' && part !== 'spec' && part !== 'status') return false;
  if (part === 'spec' && ALWAYS_HAS_STATUS.test(resource.kind) && !resource.group.includes('.'))
    return resource.field('metadata.uid').exists && !resource.key('status').exists;
  const last = `${part}.${fields?.entries.at(-1)?.[0] ?? ''}`;
  return [...writtenFields(text, resource.key('apiVersion').text)].some(
    (path) => path > last && resource.field(path).value === undefined,
  );
}

/** YAML that is cut anywhere is often still valid. This says what shows it, in a file of one object. */
export function signOfCut(text: string, [resource]: readonly Resource[]): string | undefined {
  if (!text.startsWith('apiVersion:')) return undefined;
  if (!text.endsWith('\n')) return 'its last line is unfinished, so it may be cut short';
  return resource && lacksItsEnd(text, resource)
    ? 'it ends before fields that the object had, so it may be cut short'
    : undefined;
}
