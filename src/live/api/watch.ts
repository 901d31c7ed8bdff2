import { after, pause } from '../clock.ts';
import { wholeLines } from '../whole-lines.ts';
import type { Client } from './client.ts';
import { ApiError, hasStatus } from './client.ts';
import type { Kind } from './kinds.ts';
import { apiVersionOf, pathOf } from './kinds.ts';
import type { KubeObject, Scope } from './list.ts';
import { listEach } from './list.ts';

export type ChangeType = 'ADDED' | 'MODIFIED' | 'DELETED';

export type Watcher = {
  onChange(type: ChangeType, object: KubeObject): void;
  /** The changes so far add up to the cluster's state. Called again after each interruption. */
  onCurrent(): void;
  /** The watch is interrupted, and keeps trying. */
  onError(error: Error): void;
  longestBackoff?: number;
};

type Notice = { type: ChangeType | 'BOOKMARK'; object: KubeObject } | { type: 'ERROR'; object: ApiStatus };
type ApiStatus = { code: number; message: string };
type Identity = Pick<KubeObject['metadata'], 'name' | 'namespace' | 'uid' | 'resourceVersion'>;

const WATCH_SECONDS = 300;
const FIRST_BACKOFF = 20;
// Nothing marks the end of the changes that a resumed watch replays, so they are given this long to arrive.
const REPLAY_TIME = 500;

export const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ''}/${metadata.name}`;

/**
 * Reports the objects that exist, and then each change to them, until the signal aborts. After an interruption it
 * resumes where it was. If the server has forgotten that point, it lists again and reports the difference.
 */
export async function watch(
  client: Client,
  kind: Kind,
  scope: Scope,
  watcher: Watcher,
  signal: AbortSignal = client.signal,
): Promise<void> {
  const known = new Map<string, Identity>();
  let position: string | undefined;
  let isBehind = true;

  function reportCurrent(): void {
    isBehind = false;
    watcher.onCurrent();
  }

  function report(type: ChangeType, object: KubeObject): void {
    const { name, namespace, uid, resourceVersion } = object.metadata;
    if (type === 'DELETED') known.delete(keyOf(object));
    else known.set(keyOf(object), { name, namespace, uid, resourceVersion });
    watcher.onChange(type, object);
  }

  function reportGone(metadata: Identity): void {
    report('DELETED', { apiVersion: apiVersionOf(kind), kind: kind.kind, metadata });
  }

  async function catchUp(): Promise<void> {
    const unlisted = new Map(known);
    const compare = (object: KubeObject): void => {
      const before = known.get(keyOf(object));
      const isSameObject = before !== undefined && before.uid === object.metadata.uid;
      unlisted.delete(keyOf(object));
      if (before && !isSameObject) reportGone(before);
      if (!isSameObject) report('ADDED', object);
      else if (before.resourceVersion !== object.metadata.resourceVersion) report('MODIFIED', object);
    };
    position = await listEach(client, kind, scope, compare, signal);
    unlisted.forEach(reportGone);
    reportCurrent();
  }

  async function follow(): Promise<void> {
    const { namespace, ...selectors } = scope;
    const resume = { resourceVersion: position, allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS };
    const query = { ...selectors, watch: true, ...resume };
    const body = await client.open(pathOf(kind, namespace), { query, signal, silenceLimit: WATCH_SECONDS * 1100 });
    if (isBehind) body.once('close', after(REPLAY_TIME, reportCurrent));
    for await (const lines of wholeLines(body)) {
      for (const line of lines.split('\n').filter(Boolean)) {
        const notice: Notice = JSON.parse(line);
        if (notice.type === 'ERROR') throw new ApiError(notice.object.code, notice.object.message);
        position = notice.object.metadata.resourceVersion;
        if (notice.type !== 'BOOKMARK') report(notice.type, notice.object);
      }
    }
  }

  for (let backoff = FIRST_BACKOFF; !signal.aborted; ) {
    const startedAt = performance.now();
    try {
      if (position === undefined) await catchUp();
      if (!signal.aborted) await follow();
    } catch (error) {
      if (signal.aborted) return;
      isBehind = true;
      // 410: the position is too old. 504: it is ahead of a restored server. 404: the CRD went, and may come back.
      if (hasStatus(error, 404, 410, 504)) position = undefined;
      if (!hasStatus(error, 410)) {
        watcher.onError(error instanceof ApiError ? error : new ApiError(0, `lost the connection to ${client.server}`));
      }
    }
    const longest = watcher.longestBackoff ?? 1000;
    backoff = performance.now() - startedAt > longest ? FIRST_BACKOFF : Math.min(backoff * 2, longest);
    await pause(backoff * (0.5 + Math.random() / 2), signal);
  }
}
