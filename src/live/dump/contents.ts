// What dumps and recordings hold of a cluster.
import { redactObject } from '../../redact/objects.ts';
import type { Client } from '../api/client.ts';
import { hasStatus } from '../api/client.ts';
import type { Kind } from '../api/kinds.ts';
import type { KubeObject } from '../api/list.ts';
import { indented } from './output.ts';

export type KindFailure = { group: string; kind: string; reason: string };

// A second view of core Events, usage figures, and a deprecated probe that takes seconds to answer.
const SKIPPED_GROUPS = ['events.k8s.io', 'metrics.k8s.io', 'custom.metrics.k8s.io', 'external.metrics.k8s.io'];

export const isKeptGroup = (group: string): boolean => !SKIPPED_GROUPS.includes(group);
export const isKeptKind = ({ group, kind }: Kind): boolean => isKeptGroup(group) && kind !== 'ComponentStatus';

/** Events and Leases change all the time, and say nothing by changing. */
export const isRestless = ({ group, kind }: Kind): boolean =>
  (group === '' && kind === 'Event') || group === 'coordination.k8s.io';

/** The object without secrets. A CRD also loses its schemas, which outweigh the rest of a cluster. */
export function storable(object: KubeObject): KubeObject {
  if (object.kind !== 'CustomResourceDefinition' || !object.spec) return redactObject(object);
  const spec = object.spec as { versions: object[] };
  const versions = spec.versions.map((version) => ({ ...version, schema: undefined }));
  return redactObject({
    ...object,
    metadata: { ...object.metadata, annotations: undefined },
    spec: { ...spec, versions },
  });
}

/** All namespaces, as undefined, unless this user may only look into its own. */
export async function widestNamespace(client: Client): Promise<string | undefined> {
  try {
    await client.json('/api/v1/pods', { query: { limit: 1 } });
  } catch (error) {
    if (hasStatus(error, 403)) return client.namespace;
  }
  return undefined;
}

/** collected.json, from which `explain` knows where absence is evidence. */
export function inventory(namespace: string | undefined, kinds: Kind[], failed: KindFailure[]): string {
  return indented({
    formatVersion: 1,
    at: new Date().toISOString(),
    namespaces: namespace ? [namespace] : null,
    kinds: kinds.map(({ group, kind }) => ({ group, kind })),
    failed,
  });
}

/** A line for each failure, but one for all that are forbidden, since a narrow role forbids dozens. */
export function describeFailures(failed: KindFailure[]): string[] {
  const forbidden = failed.filter(({ reason }) => reason.includes(' is forbidden')).map(({ kind }) => kind);
  const named = forbidden.length > 8 ? [...forbidden.slice(0, 6), `and ${forbidden.length - 6} more`] : forbidden;
  const others = failed.filter(({ kind }) => !forbidden.includes(kind));
  const byReason = [...new Set(others.map(({ reason }) => reason))].map((reason) => {
    const [first, ...rest] = others.filter((failure) => failure.reason === reason);
    const kind = [first?.kind, first?.group].filter(Boolean).join('.');
    return `could not list ${kind}${rest.length > 0 ? ` and ${rest.length} more` : ''}: ${reason}`;
  });
  return [...(forbidden.length > 0 ? [`not allowed to list ${named.join(', ')}`] : []), ...byReason];
}
