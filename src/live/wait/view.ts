import type { Resource } from '../../evidence/objects/resource.ts';
import { InputError } from '../../sources/input-error.ts';
import { Client, hasStatus, lacksLocalFile } from '../api/client.ts';
import type { Discovery, Kind } from '../api/kinds.ts';
import { discover, pathOf, requireKind } from '../api/kinds.ts';
import type { KubeObject, Scope } from '../api/list.ts';
import { resourceOf } from '../api/resource-of.ts';
import type { ChangeType } from '../api/watch.ts';
import { keyOf, watch } from '../api/watch.ts';
import { kubeconfigSecretName, workloadAccess } from '../api/workload.ts';

type Feed = { objects: Map<string, Resource>; firstAnswer: Promise<void>; wasCurrent: boolean; error?: Error };

/**
 * A cluster as a check sees it. Reading something starts to watch it, so a check is a plain function of the present
 * state, run again whenever anything that it has read changes.
 */
export class View {
  readonly client: Client;
  /** Hears each change, where a check sees only their sum. */
  onObject?: (type: ChangeType, object: KubeObject) => void;
  #onWorkload: ((workload: View) => void) | undefined;
  readonly #wake: () => void;
  readonly #isWorkload: boolean;
  readonly #feeds = new Map<string, Feed>();
  readonly #workloads = new Map<string, { secret: Resource; view: View }>();
  #discovery: Promise<Discovery> | undefined;

  constructor(client: Client, wake: () => void, isWorkload = false) {
    this.client = client;
    this.#wake = wake;
    this.#isWorkload = isWorkload;
  }

  discovery(): Promise<Discovery> {
    this.#discovery ??= discover(this.client).catch((error: Error) => {
      this.#discovery = undefined;
      throw this.#worded(error, false);
    });
    return this.#discovery;
  }

  async kind(spelling: string): Promise<Kind> {
    const { kinds } = await this.discovery();
    try {
      return requireKind(kinds, spelling);
    } catch (error) {
      // Its CRD may be a moment old.
      this.#discovery = undefined;
      throw error;
    }
  }

  /** Throws while the watch is interrupted, so that nothing passes on stale state. */
  async objects(which: Kind | string, scope: Scope): Promise<Resource[]> {
    const kind = typeof which === 'string' ? await this.kind(which) : which;
    const key = [pathOf(kind, scope.namespace), scope.fieldSelector, scope.labelSelector].join(' ');
    const feed = this.#feeds.get(key) ?? this.#startFeed(kind, scope);
    this.#feeds.set(key, feed);
    await feed.firstAnswer;
    // Objects do not outlive their CRD.
    if (hasStatus(feed.error, 404) && feed.wasCurrent && feed.objects.size === 0) return [];
    if (feed.error) throw this.#worded(feed.error, feed.wasCurrent);
    return [...feed.objects.values()];
  }

  async object(kind: Kind | string, namespace: string | undefined, name: string): Promise<Resource | undefined> {
    return (await this.objects(kind, { namespace, fieldSelector: `metadata.name=${name}` }))[0];
  }

  /** The workload cluster of a Cluster API Cluster. It follows the Secret when credentials are rotated. */
  async workload(namespace: string | undefined, cluster: string): Promise<View> {
    const secret = await this.object('secrets', namespace, kubeconfigSecretName(cluster));
    if (!secret) throw new Error(`Cluster ${cluster} has no kubeconfig Secret yet`);
    const earlier = this.#workloads.get(secret.id);
    if (earlier?.secret === secret) return earlier.view;
    earlier?.view.client.close();
    try {
      const client = new Client(workloadAccess(cluster, secret.value as KubeObject), this.client.signal);
      const view = new View(client, this.#wake, true);
      this.#workloads.set(secret.id, { secret, view });
      this.#onWorkload?.(view);
      return view;
    } catch (error) {
      throw new InputError(`Cannot look into the workload cluster ${cluster}: ${(error as Error).message}`);
    }
  }

  /** Calls back for each workload cluster that has been looked into, and each that will be. */
  eachWorkload(callback: (workload: View) => void): void {
    this.#onWorkload = callback;
    for (const { view } of this.#workloads.values()) callback(view);
  }

  /** A refusal from the start is the caller's mistake. A workload cluster refuses for a while as it comes up. */
  #worded(error: Error, hasWorked: boolean): Error {
    if (this.#isWorkload) return new Error(`workload cluster ${this.client.name}: ${error.message}`);
    if (!hasWorked && lacksLocalFile(error)) return new InputError(`Check the kubeconfig: ${error.message}`);
    const isMistake = !hasWorked && hasStatus(error, 400, 401, 403, 405);
    return isMistake
      ? new InputError(`The cluster ${this.client.name} refused: ${error.message}`, { cause: error })
      : error;
  }

  #startFeed(kind: Kind, scope: Scope): Feed {
    let answered = (): void => {};
    const firstAnswer = new Promise<void>((resolve) => {
      answered = resolve;
    });
    const feed: Feed = { objects: new Map(), firstAnswer, wasCurrent: false };
    const settle = (error?: Error): void => {
      feed.error = error;
      feed.wasCurrent ||= !error;
      answered();
      this.#wake();
    };
    const onChange = (type: ChangeType, object: KubeObject): void => {
      if (type === 'DELETED') feed.objects.delete(keyOf(object));
      else feed.objects.set(keyOf(object), resourceOf(object));
      this.onObject?.(type, object);
      this.#wake();
    };
    watch(this.client, kind, scope, { onChange, onCurrent: settle, onError: settle }).then(() =>
      settle(new Error('the connection is closed')),
    );
    return feed;
  }
}
