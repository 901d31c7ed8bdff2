import type { Client } from '../api/client.ts';
import { hasStatus } from '../api/client.ts';
import type { Discovery, Kind } from '../api/kinds.ts';
import { discover, pathOf } from '../api/kinds.ts';
import type { KubeObject } from '../api/list.ts';
import type { ChangeType } from '../api/watch.ts';
import { watch } from '../api/watch.ts';
import { pause, within } from '../clock.ts';
import type { KindFailure } from '../dump/contents.ts';
import { describeFailures, inventory, isKeptKind } from '../dump/contents.ts';
import type { Output } from '../dump/output.ts';
import { changeLine } from './change-line.ts';
import { LogRecorder } from './log-recorder.ts';

export type ClusterRecording = {
  client: Client;
  namespace: string | undefined;
  folder: string;
  output: Output;
  onSecret(type: ChangeType, secret: KubeObject): void;
  warn(message: string): void;
};

type Watched = { kind: Kind; stop: AbortController; listed: boolean; failure?: string; firstAnswer: Promise<void> };

const LONGEST_BACKOFF = 5000;
const LAST_LOGS_LIMIT = 5000;
// Discovery trails a change to a CRD, by longer on a busy server.
const REDISCOVERY_DELAYS = [100, 400, 1500, 5000];

/** Leases are renewed every few seconds, and would be most of a recording. */
const isRecorded = (kind: Kind): boolean => kind.watchable && isKeptKind(kind) && kind.group !== 'coordination.k8s.io';

/** Appends every change in one cluster to its changes.jsonl. It keeps no objects, only their names. */
export class ClusterRecorder {
  readonly #recording: ClusterRecording;
  readonly #logs: LogRecorder;
  readonly #watched = new Map<string, Watched>();
  #rediscoveries: number[] = [];
  #isRediscovering = false;

  constructor(recording: ClusterRecording) {
    this.#recording = recording;
    this.#logs = new LogRecorder(recording.client, recording.folder, recording.output);
    recording.client.signal.addEventListener('abort', () => {
      for (const { stop } of this.#watched.values()) stop.abort();
    });
  }

  /** Resolves when the cluster's present state is on disk. */
  async start(discovery: Discovery): Promise<void> {
    await this.#watchKinds(discovery);
    describeFailures(this.#writeInventory()).forEach(this.#recording.warn);
  }

  async stop(): Promise<void> {
    await within(LAST_LOGS_LIMIT, this.#logs.sweep());
    this.#recording.client.close();
    await this.#logs.stored();
    this.#writeInventory();
  }

  async #watchKinds({ kinds, unavailableGroups }: Discovery): Promise<void> {
    if (this.#recording.client.signal.aborted) return;
    const wanted = new Map(kinds.filter(isRecorded).map((kind) => [pathOf(kind), kind]));
    for (const [path, { kind, stop }] of this.#watched) {
      if (wanted.has(path) || unavailableGroups.includes(kind.group)) continue;
      stop.abort();
    }
    for (const [path, kind] of wanted) {
      const earlier = this.#watched.get(path);
      if (!earlier || earlier.stop.signal.aborted) this.#watched.set(path, this.#watch(kind));
    }
    await Promise.all([...this.#watched.values()].map(({ firstAnswer }) => firstAnswer));
  }

  #watch(kind: Kind): Watched {
    const { client, namespace } = this.#recording;
    let answered = (): void => {};
    const firstAnswer = new Promise<void>((resolve) => {
      answered = resolve;
    });
    const watched: Watched = { kind, stop: new AbortController(), listed: false, firstAnswer };
    const watcher = {
      longestBackoff: LONGEST_BACKOFF,
      onChange: (type: ChangeType, object: KubeObject): void => this.#store(kind, type, object),
      onCurrent(): void {
        watched.listed = true;
        answered();
      },
      onError(error: Error): void {
        watched.failure = error.message;
        // A restarting server also refuses for a moment, so only a kind that was never allowed is given up.
        if (!watched.listed && hasStatus(error, 403, 405)) watched.stop.abort();
        answered();
      },
    };
    watch(client, kind, { namespace }, watcher, watched.stop.signal).then(answered);
    return watched;
  }

  #store({ group, kind }: Kind, type: ChangeType, object: KubeObject): void {
    const { folder, output, onSecret } = this.#recording;
    output.append(`${folder}/changes.jsonl`, changeLine({ at: Date.now(), type, object }));
    if (group === '' && kind === 'Pod') this.#logs.notice(type, object);
    if (group === '' && kind === 'Secret') onSecret(type, object);
    if (kind === 'CustomResourceDefinition' || kind === 'APIService') this.#rediscover();
  }

  async #rediscover(): Promise<void> {
    const { client } = this.#recording;
    this.#rediscoveries = [...REDISCOVERY_DELAYS];
    if (this.#isRediscovering) return;
    this.#isRediscovering = true;
    while (this.#rediscoveries.length > 0 && !client.signal.aborted) {
      await pause(this.#rediscoveries.shift() ?? 0, client.signal);
      const discovery = await discover(client).catch(() => undefined);
      if (discovery) this.#watchKinds(discovery).then(() => this.#writeInventory());
      else this.#rediscoveries.push(LONGEST_BACKOFF);
    }
    this.#isRediscovering = false;
  }

  #writeInventory(): KindFailure[] {
    const { namespace, folder, output } = this.#recording;
    const all = [...this.#watched.values()];
    const listed = all.filter(({ listed }) => listed).map(({ kind }) => kind);
    const failed = all
      .filter(({ listed, failure }) => !listed && failure)
      .map(({ kind: { group, kind }, failure = '' }) => ({ group, kind, reason: failure }));
    output.replace(`${folder}/collected.json`, inventory(namespace, listed, failed));
    return failed;
  }
}
