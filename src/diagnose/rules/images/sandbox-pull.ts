import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogEntry, Logs } from '../../../evidence/logs/logs.ts';
import type { Pull } from '../../../evidence/logs/pulls.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { sameImage } from '../../../formats/image-name.ts';
import { nodeOf } from '../workloads/pods.ts';

const CONFIGURED = /(?:SandboxImage:|"sandboxImage":"|"sandbox":")([\w./:@-]+)/;
const STORED = /^ImageCreate event .{0,20}?[Nn]ame:"?([\w./:@-]+)/;

const isDone = ({ message }: LogEntry): boolean => message.includes('returns sandbox id');

/** containerd's last try at this Pod's sandbox. It has no `done` while it is still running, or if it failed. */
export async function sandboxRun(
  pod: Resource,
  node: string,
  logs: Logs,
): Promise<{ began?: LogEntry; done?: LogEntry; hasFailed: boolean }> {
  const entries = await logs.search(logs.ofNode(node, 'containerd'), {
    containing: [`Name:${pod.name},`, `name:\\"${pod.name}\\"`],
    from: pod.createdAt,
    where: ({ message }) => message.startsWith('RunPodSandbox') && message.includes(pod.namespace ?? ''),
  });
  const last = entries.at(-1);
  return {
    began: entries.findLast((entry) => !isDone(entry) && entry.error === undefined),
    done: last && isDone(last) ? last : undefined,
    hasFailed: last?.error !== undefined,
  };
}

/** containerd pulls the sandbox image inside RunPodSandbox, and logs only that it has stored it. */
export async function sandboxPull(pod: Resource, node: string, { logs, objects }: Evidence): Promise<Pull | undefined> {
  const { began, done, hasFailed } = await sandboxRun(pod, node, logs);
  if (began?.at === undefined || hasFailed) return undefined;
  const from = began.at;
  const entries = await logs.search(logs.ofNode(node, 'containerd'), {
    containing: ['andboxImage', '\\"sandbox\\":', 'ImageCreate event', 'returns sandbox id'],
    to: done?.at,
  });
  const start = entries.findLast(({ message, at = 0 }) => at <= from && CONFIGURED.test(message));
  const configured = CONFIGURED.exec(start?.message ?? '')?.[1];
  const nameIn = ({ message }: LogEntry): string => STORED.exec(message)?.[1] ?? '-';
  const stored = entries.findLast((entry) =>
    configured ? sameImage(nameIn(entry), configured) : /\/pause:/.test(nameIn(entry)),
  );
  if (stored) {
    const image = nameIn(stored);
    return (stored.at ?? 0) > from
      ? { image, from, to: stored.at, evidence: [began.cite(), stored.cite(image)] }
      : undefined;
  }
  if (!start || !configured || done) return undefined;
  // With the image in place, something else holds the sandbox up, such as the network plugin.
  const images = (await nodeOf(pod, objects))?.field('status.images').items.flatMap((one) => one.key('names').items);
  const isPresent =
    entries.slice(entries.indexOf(start)).some(isDone) || images?.some(({ text = '' }) => sameImage(text, configured));
  return isPresent ? undefined : { image: configured, from, evidence: [began.cite(), start.cite(configured)] };
}
