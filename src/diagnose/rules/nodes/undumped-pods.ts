import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { gapIn } from '../../log-span.ts';
import type { Span } from '../../rule.ts';

/** For a Pod that the dump does not have: whether the Node's logs or the Events show that there was one so named. */
export async function hadPod(node: Resource, name: RegExp, { logs, events }: Evidence): Promise<boolean> {
  const files = [...new Set(['kubelet', 'containerd'].flatMap((unit) => logs.ofNode(node.name, unit)))];
  const logged = await logs.search(files, {
    containing: ['pod="kube-system/', 'RunPodSandbox'],
    where: ({ fields, message }) => name.test(fields.pod ?? /[Nn]ame:"?([\w.-]+)/.exec(message)?.[1] ?? ''),
  });
  if (logged.length > 0) return true;
  return (await events.all('kube-system')).some(
    ({ about, reason, message }) => reason === 'Scheduled' && name.test(about.name) && message.endsWith(node.name),
  );
}

/** A kubelet's log that stops short, with no runtime's log beside it, does not show that no such Pod came later. */
export async function mayHidePods(node: Resource, window: Span, { logs, objects }: Evidence): Promise<boolean> {
  const [kubelet = [], runtime = []] = ['kubelet', 'containerd'].map((unit) =>
    logs.files({ of: 'node', node: node.name, unit }),
  );
  if (kubelet.length === 0 || runtime.length > 0) return false;
  // Where no Pods were collected, nothing is concluded from one being absent.
  if (!(await objects.beside(node).collected('Pod', 'kube-system'))) return false;
  const span = { from: Math.max(window.from, node.createdAt ?? 0), to: window.to };
  return (await gapIn(kubelet, `the kubelet on ${node.name}`, span, logs)) !== undefined;
}
