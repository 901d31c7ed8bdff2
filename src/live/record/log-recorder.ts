import pLimit from 'p-limit';
import type { Client } from '../api/client.ts';
import type { KubeObject } from '../api/list.ts';
import { resourceOf } from '../api/resource-of.ts';
import type { ChangeType } from '../api/watch.ts';
import { keyOf } from '../api/watch.ts';
import { pause } from '../clock.ts';
import type { Container } from '../dump/container-logs.ts';
import { containersOf, isLogGoneNotice, openLog } from '../dump/container-logs.ts';
import type { Output } from '../dump/output.ts';
import { redactedLog } from '../dump/redacted-log.ts';
import { wholeLines } from '../whole-lines.ts';

type Tracked = { container: Container; followed: boolean; gone: boolean };

// Each followed log costs its Node an inotify instance, of which kind clusters are often short.
const MOST_FOLLOWED = 30;
const TAIL_LINES = 3000;
const UNREADY_SWEEP = 15_000;

const isUnreadyNow = ({ container, followed }: Tracked): boolean =>
  !followed && container.failing && container.state === 'running';

/** Saves logs while they exist: controllers' as they are written, and others' when the container fails. */
export class LogRecorder {
  readonly #client: Client;
  readonly #folder: string;
  readonly #output: Output;
  readonly #pods = new Map<string, Map<string, Tracked>>();
  readonly #pending = new Set<Promise<void>>();
  #followed = 0;

  constructor(client: Client, folder: string, output: Output) {
    this.#client = client;
    this.#folder = folder;
    this.#output = output;
    this.#track(this.#sweepRegularly());
  }

  notice(type: ChangeType, pod: KubeObject): void {
    const tracked = this.#pods.get(keyOf(pod)) ?? new Map<string, Tracked>();
    if (type === 'DELETED') {
      for (const entry of tracked.values()) entry.gone = true;
      this.#pods.delete(keyOf(pod));
      return;
    }
    this.#pods.set(keyOf(pod), tracked);
    const resource = resourceOf(pod);
    for (const container of containersOf(resource)) {
      const before = tracked.get(container.name)?.container;
      const entry = tracked.get(container.name) ?? { container, followed: false, gone: false };
      tracked.set(container.name, Object.assign(entry, { container }));
      if (!entry.followed && container.isController && container.state === 'running') this.#track(this.#follow(entry));
      if (container.restarts > (before?.restarts ?? 0)) this.#track(this.#snapshot(container, true));
      const hasStopped = container.state !== 'running' && container.state !== before?.state;
      const isLastChance = hasStopped || resource.deletingSince !== undefined;
      if (!entry.followed && container.failing && isLastChance) this.#track(this.#snapshot(container, false));
    }
  }

  /** Saves the logs of containers that are running but not well, since those never stop to be noticed. */
  async sweep(): Promise<void> {
    const unready = [...this.#pods.values()].flatMap((tracked) => [...tracked.values()]).filter(isUnreadyNow);
    await pLimit(4).map(unready, ({ container }) => this.#snapshot(container, false));
  }

  /** Resolves once the client is closed and all that was read is stored. */
  async stored(): Promise<void> {
    await Promise.all(this.#pending);
  }

  #track(work: Promise<void>): void {
    this.#pending.add(work);
    work.finally(() => this.#pending.delete(work));
  }

  async #sweepRegularly(): Promise<void> {
    while (!this.#client.signal.aborted) {
      await this.sweep();
      await pause(UNREADY_SWEEP, this.#client.signal);
    }
  }

  async #snapshot(container: Container, previous: boolean): Promise<void> {
    let redacted = '';
    const log = redactedLog((text) => {
      redacted += text;
    });
    try {
      const body = await openLog(this.#client, container, { previous, tailLines: TAIL_LINES });
      for await (const lines of wholeLines(body)) if (!isLogGoneNotice(lines)) log.write(lines);
    } catch {
      // The Pod or its Node has gone. An earlier snapshot stays.
      return;
    } finally {
      log.end();
    }
    if (redacted) this.#output.replace(`${this.#folder}/${container.path}${previous ? '.previous' : ''}.log`, redacted);
  }

  /** Follows a container through its restarts and through dropped connections, into one file. */
  async #follow(entry: Tracked): Promise<void> {
    if (this.#followed >= MOST_FOLLOWED) return;
    this.#followed++;
    entry.followed = true;
    const { signal } = this.#client;
    const log = redactedLog((text) => this.#output.append(`${this.#folder}/${entry.container.path}.log`, text));
    let lastTime = '';
    for (let backoff = 500; !signal.aborted && !entry.gone; backoff = Math.min(backoff * 2, 10_000)) {
      // The API takes whole seconds, so a resumed log repeats a little. The kubelet's times sort as text.
      const resumedAt = lastTime;
      const from = resumedAt ? { sinceTime: resumedAt } : { tailLines: TAIL_LINES };
      try {
        for await (const lines of wholeLines(await openLog(this.#client, entry.container, { follow: true, ...from }))) {
          for (const line of lines.split(/(?<=\n)/)) {
            const time = /^\d{4}-\d\d-\d\dT\S+/.exec(line)?.[0] ?? '';
            if (time <= resumedAt) continue;
            log.write(line);
            lastTime = time;
            backoff = 500;
          }
        }
      } catch {
        // Tried again for as long as the Pod exists.
      }
      await pause(backoff, signal);
    }
    log.end();
    this.#followed--;
  }
}
