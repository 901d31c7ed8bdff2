import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';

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
