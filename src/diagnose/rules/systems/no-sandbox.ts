import type { LogEntry } from '../../../evidence/logs/logs.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { notInitialized } from '../../causes/node.ts';
import { classifyPullError, imageIn } from '../../classify/pull-errors.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';
import { PULL_FAILURES, pullFailure } from '../images/pull-cause.ts';

/** The Pod as the kubelet names it in a field, or as containerd does in its message. */
function podOf(entry: LogEntry, node: Resource): Resource | undefined {
  const [name, namespace] = entry.fields.pod
    ? entry.fields.pod.split('/').reverse()
    : [/\bname:"?([\w.-]+)/i, /\bnamespace:"?([\w-]+)/i].map((pattern) => pattern.exec(entry.message)?.[1]);
  const body = { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace }, spec: { nodeName: node.name } };
  return name ? new Resource(body, { dump: node.origin.dump, locate: () => entry.cite() }) : undefined;
}

/** Where no Pods were dumped, the node's own logs still show that none could start, the taint's remover included. */
export const noSandboxOnNode = defineRule({
  name: 'no-sandbox-on-node',
  answers: ['untainted', 'networked'],
  causes: PULL_FAILURES,
  async apply(question, { objects, logs }): Promise<Finding | undefined> {
    const { subject: node } = question;
    if (await objects.beside(node).collected('Pod')) return undefined;
    const files = [...new Set([...logs.ofNode(node.name, 'kubelet'), ...logs.ofNode(node.name, 'containerd')])];
    const entries = await logs.search(files, { containing: ['sandbox image', 'returns sandbox id'] });
    // One sandbox that started shows that the image came at last.
    const since = entries.slice(entries.findLastIndex(({ text }) => text.includes('returns sandbox id')) + 1);
    const failures = since.flatMap((entry) => {
      const [pod, image, error] = [podOf(entry, node), imageIn(entry.text), classifyPullError(entry.text)];
      return pod && image && error ? [{ entry, pod, image, error }] : [];
    });
    const remover = failures.findLast(({ pod }) => /cloud-node-manager/.test(pod.name));
    const last = remover ?? failures.at(-1);
    if (!last) return undefined;
    const { entry, pod, image, error } = last;
    const taint = question.about === 'untainted' ? question.taint : undefined;
    const field = node.field('spec.taints').items.find((one) => one.key('key').text === taint);
    const links: Link[] = [
      {
        claim: `${remover && taint ? `${pod.title}, which removes that taint,` : `Its system Pods, such as ${pod.name},`} never started`,
        evidence: [entry.cite(pod.name)],
        about: pod,
        inferred: true,
      },
      { claim: `The sandbox needs ${gist(image)}, and that pull fails`, evidence: [entry.cite('sandbox image')] },
    ];
    if (field)
      links.unshift({ claim: `${node.title} still has the taint ${taint}`, evidence: [field.cite()], about: node });
    const subject = `The sandbox image ${image}, which every Pod on ${node.name} needs,`;
    return {
      ...(await pullFailure(pod, image, subject, error, links, logs)),
      avoid: taint ? notInitialized.avoid : [],
    };
  },
});
