import { CLUSTER_API } from '../../diagnose/machines.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Client } from './client.ts';

/** A kind that a cluster can list, at the version that it prefers. */
export type Kind = {
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  shortNames: string[];
  watchable: boolean;
  hasStatus: boolean;
};

export type Discovery = { kinds: Kind[]; unavailableGroups: string[] };

type Described = { verbs?: string[]; shortNames?: string[] };
type AggregatedResource = Described & {
  resource: string;
  scope: string;
  responseKind?: { kind: string };
  subresources?: { subresource: string }[];
};
type AggregatedVersion = { version: string; freshness?: string; resources?: AggregatedResource[] };
type Root = {
  items?: { metadata: { name?: string }; versions?: AggregatedVersion[] }[];
  groups?: { name: string; preferredVersion: { version: string }; versions: { version: string }[] }[];
};
type ResourceList = { resources: (Described & { name: string; kind: string; namespaced: boolean })[] };
type GroupVersion = { group: string; version: string; resources: ResourceList['resources'] | undefined };

// Discovery is the first contact, so this is how long a cluster that is down holds things up.
const FIRST_ANSWER_LIMIT = 10_000;
const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

const prefixOf = (group: string, version: string): string => (group ? `/apis/${group}/${version}` : `/api/${version}`);

export const apiVersionOf = ({ group, version }: Kind): string => (group ? `${group}/${version}` : version);

export function pathOf(kind: Kind, namespace?: string): string {
  const scope = kind.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${prefixOf(kind.group, kind.version)}${scope}/${kind.plural}`;
}

function withSubresources(resource: AggregatedResource): ResourceList['resources'] {
  const shared = { kind: resource.responseKind?.kind ?? '', namespaced: resource.scope === 'Namespaced' };
  const parts = resource.subresources?.map(({ subresource }) => ({
    ...shared,
    name: `${resource.resource}/${subresource}`,
  }));
  return [{ ...resource, ...shared, name: resource.resource }, ...(parts ?? [])];
}

function fromAggregated(items: NonNullable<Root['items']>): GroupVersion[] {
  return items.flatMap(({ metadata, versions = [] }) =>
    versions.map(({ version, freshness, resources = [] }) => ({
      group: metadata.name ?? '',
      version,
      resources: freshness === 'Stale' ? undefined : resources.flatMap(withSubresources),
    })),
  );
}

/** Before Kubernetes 1.27, which upgrade tests still start from, each version of each group takes a request. */
function askEachGroup(client: Client, root: Root): Promise<GroupVersion[]> {
  const versions = root.groups?.flatMap(({ name, preferredVersion, versions }) =>
    [...new Set([preferredVersion, ...versions].map(({ version }) => version))].map((version) => ({
      group: name,
      version,
    })),
  ) ?? [{ group: '', version: 'v1' }];
  return Promise.all(
    versions.map(async ({ group, version }) => {
      const list = await client.json<ResourceList>(prefixOf(group, version)).catch(() => undefined);
      return { group, version, resources: list?.resources };
    }),
  );
}

export async function discover(client: Client): Promise<Discovery> {
  const halves = ['/api', '/apis'].map(async (path) => {
    const root = await client.json<Root>(path, { accept: AGGREGATED, answerLimit: FIRST_ANSWER_LIMIT });
    return root.items ? fromAggregated(root.items) : askEachGroup(client, root);
  });
  const versions = (await Promise.all(halves)).flat();
  const kinds = new Map<string, Kind>();
  for (const { group, version, resources = [] } of versions) {
    for (const { name: plural, kind, namespaced, verbs = [], shortNames = [] } of resources) {
      const key = `${plural}.${group}`;
      if (kinds.has(key) || plural.includes('/') || !verbs.includes('list')) continue;
      const [watchable, hasStatus] = [
        verbs.includes('watch'),
        resources.some(({ name }) => name === `${plural}/status`),
      ];
      kinds.set(key, { group, version, kind, plural, namespaced, shortNames, watchable, hasStatus });
    }
  }
  const unavailable = versions.filter(({ resources }) => !resources).map(({ group }) => group);
  return { kinds: [...kinds.values()], unavailableGroups: [...new Set(unavailable)] };
}

/** Finds a kind by any name that kubectl takes: `deploy`, `Deployment`, `deployments.apps`, `deployments.v1.apps`. */
export function findKind(kinds: Kind[], spelling: string): Kind | undefined {
  const [name = '', ...rest] = spelling.toLowerCase().split('.');
  const qualifier = rest.join('.');
  const matches = kinds.filter(
    ({ kind, plural, shortNames, group, version }) =>
      [kind.toLowerCase(), plural, ...shortNames].includes(name) &&
      ['', group, `${version}.${group}`].includes(qualifier),
  );
  // Rancher alone adds three more kinds called Cluster.
  const usual = matches.find(({ group }) => !group.includes('.') || group === CLUSTER_API || group.endsWith('.k8s.io'));
  if (usual || matches.length < 2) return usual ?? matches[0];
  const choices = matches.map(({ plural, group }) => `${plural}.${group}`).join(' or ');
  throw new InputError(`Several kinds are called "${spelling}". Write ${choices}.`);
}

export function requireKind(kinds: Kind[], spelling: string): Kind {
  const kind = findKind(kinds, spelling);
  if (kind) return kind;
  throw new InputError(`The cluster has no kind "${spelling}". Check the spelling, or install its CRD first.`);
}
