import { Client } from '../api/client.ts';
import { discover } from '../api/kinds.ts';
import type { Access } from '../api/kubeconfig.ts';
import type { KubeObject } from '../api/list.ts';
import type { ChangeType } from '../api/watch.ts';
import { keyOf } from '../api/watch.ts';
import { CLUSTER_NAME_LABEL, kubeconfigSecretName, workloadAccess } from '../api/workload.ts';
import { pause } from '../clock.ts';
import { widestNamespace } from '../dump/contents.ts';
import type { Output } from '../dump/output.ts';
import { clusterFolders } from '../dump/output.ts';
import { ClusterRecorder } from './cluster-recorder.ts';

type Member = { access: Access; client: Client; recorder?: ClusterRecorder; problem?: string; started: Promise<void> };

const CONNECT_INTERVAL = 1000;

/** Ports are reused, so a cluster is its address together with its certificate authority. */
const identityOf = ({ cluster }: Access): string => `${cluster.server} ${cluster.caData ?? cluster.caFile}`;

/** The clusters being recorded. Each is recorded once, for as long as some kubeconfig file or Secret leads to it. */
export class Fleet {
  readonly #output: Output;
  readonly #say: (message: string) => void;
  readonly #folderFor = clusterFolders();
  readonly #folders = new Map<string, string>();
  readonly #leads = new Map<string, Access>();
  readonly #members = new Map<string, Member>();
  readonly #leaving = new Set<Promise<void>>();
  readonly #namespace: string | undefined;
  #isStopped = false;

  constructor(output: Output, namespace: string | undefined, say: (message: string) => void) {
    this.#output = output;
    this.#namespace = namespace;
    this.#say = say;
  }

  get folders(): string[] {
    return [...this.#folders.values()];
  }

  /** Says where a lead, such as a file's path, now points. */
  lead(name: string, access: Access | undefined, isWorkload = false): void {
    if (this.#isStopped) return;
    if (access) this.#leads.set(name, access);
    else this.#leads.delete(name);
    const leads = [...this.#leads.values()];
    for (const [identity, member] of this.#members) {
      if (!leads.some((lead) => identityOf(lead) === identity)) this.#remove(identity, member);
    }
    if (access) this.#add(access, isWorkload ? undefined : this.#namespace);
  }

  /** Resolves when each cluster known so far has its present state on disk, or has failed to answer. */
  async started(): Promise<void> {
    await Promise.all([...this.#members.values()].map(({ started }) => started));
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const [identity, member] of this.#members) this.#remove(identity, member);
    await Promise.all(this.#leaving);
  }

  #add(access: Access, namespace: string | undefined): void {
    const identity = identityOf(access);
    const earlier = this.#members.get(identity);
    if (earlier?.recorder || JSON.stringify(earlier?.access) === JSON.stringify(access)) return;
    // Other credentials may get in where the first did not.
    earlier?.client.close();
    const member: Member = { access, client: new Client(access), started: Promise.resolve() };
    this.#members.set(identity, member);
    member.started = new Promise((answered) => this.#connect(member, namespace, answered).then(answered));
  }

  #remove(identity: string, { client, recorder, problem }: Member): void {
    this.#members.delete(identity);
    if (!recorder) {
      client.close();
      if (problem) this.#say(`${client.name} was never recorded: ${problem}`);
      return;
    }
    const leaving = recorder.stop();
    this.#leaving.add(leaving);
    leaving.finally(() => this.#leaving.delete(leaving));
    // Its workload clusters go with it, or nothing would ever say that they are gone.
    for (const name of this.#leads.keys()) if (name.startsWith(`${identity} `)) this.lead(name, undefined);
  }

  /** A kubeconfig often exists minutes before its API server does. */
  async #connect(member: Member, wanted: string | undefined, onRefused: () => void): Promise<void> {
    const { client, access } = member;
    while (!client.signal.aborted) {
      const discovery = await discover(client).catch((error: Error) => {
        if (!client.signal.aborted) member.problem = error.message;
      });
      if (discovery) {
        const namespace = wanted ?? (await widestNamespace(client));
        if (client.signal.aborted) return;
        const identity = identityOf(access);
        const folder = this.#folders.get(identity) ?? this.#folderFor(client.name);
        this.#folders.set(identity, folder);
        this.#say(`recording ${client.name} at ${client.server}`);
        member.recorder = new ClusterRecorder({
          client,
          namespace,
          folder,
          output: this.#output,
          onSecret: (type, secret) => this.#noticeSecret(identity, type, secret),
          warn: (message) => this.#say(`${client.name}: ${message}`),
        });
        return member.recorder.start(discovery);
      }
      onRefused();
      await pause(CONNECT_INTERVAL, client.signal);
    }
  }

  #noticeSecret(holder: string, type: ChangeType, secret: KubeObject): void {
    const lead = `${holder} ${keyOf(secret)}`;
    const cluster = secret.metadata.labels?.[CLUSTER_NAME_LABEL];
    if (type === 'DELETED' && this.#leads.has(lead)) this.lead(lead, undefined);
    if (type === 'DELETED' || !cluster || secret.metadata.name !== kubeconfigSecretName(cluster)) return;
    try {
      this.lead(lead, workloadAccess(cluster, secret), true);
    } catch (error) {
      this.#say(`the workload cluster ${cluster} is left out: ${(error as Error).message}`);
    }
  }
}
