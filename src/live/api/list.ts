import type { Client } from './client.ts';
import type { Kind } from './kinds.ts';
import { apiVersionOf, pathOf } from './kinds.ts';

/** An object as the API server sends it. */
export type KubeObject = {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    uid?: string;
    resourceVersion?: string;
    labels?: Record<string, string>;
    ownerReferences?: { uid: string; kind: string; name: string }[];
  };
  [field: string]: unknown;
};

export type Scope = { namespace?: string; labelSelector?: string; fieldSelector?: string };

type Page = { items: Partial<KubeObject>[] | null; metadata: { resourceVersion: string; continue?: string } };

const PAGE_SIZE = 1000;

/** Hands over each object, a page at a time, and returns the resourceVersion from which to watch. */
export async function listEach(
  client: Client,
  kind: Kind,
  { namespace, ...selectors }: Scope,
  take: (object: KubeObject) => void,
  signal?: AbortSignal,
): Promise<string> {
  // The items of a built-in list do not say what they are.
  const type = { apiVersion: apiVersionOf(kind), kind: kind.kind };
  for (let next: string | undefined; ; ) {
    const query = { ...selectors, limit: PAGE_SIZE, continue: next };
    const page: Page = await client.json(pathOf(kind, namespace), { query, signal });
    for (const item of page.items ?? []) take({ ...type, ...item } as KubeObject);
    next = page.metadata.continue;
    if (!next) return page.metadata.resourceVersion;
  }
}

export async function list(client: Client, kind: Kind, scope: Scope = {}): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  await listEach(client, kind, scope, (object) => objects.push(object));
  return objects;
}
