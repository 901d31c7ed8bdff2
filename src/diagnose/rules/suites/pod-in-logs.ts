import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { focused } from '../../../formats/citation.ts';
import { isWait, WANTS_TROUBLE, wordsOf } from '../../expectations/printed-objects.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { failingPods } from '../survey/logs-alone.ts';
import { appOf } from '../workloads/pods.ts';

const SHARED_NAMESPACE = /^(?:default|kube-system)$/;

/** The test's line that names the Pod, its workload, or a namespace that is not everyone's. */
function mentionOf(pod: ObjectRef, said: readonly Citation[]): Citation | undefined {
  const { name, namespace = 'default' } = pod;
  const names = [name, appOf(pod), ...(SHARED_NAMESPACE.test(namespace) ? [] : [namespace])];
  for (const wanted of names.filter((one) => /[-\d]/.test(one))) {
    const found = said.findLast(({ quote }) => quote.split(/[^\w.-]+/, 500).includes(wanted));
    if (found) return focused(found, wanted);
  }
  return undefined;
}

/** With only `kind export logs` there are no Pods to walk to, but each kubelet logs the ones that it cannot start. */
export const podInLogs = defineRule({
  name: 'pod-in-logs',
  answers: ['failure'],
  general: true,
  causes: [],
  async apply({ test, failure, window }, evidence) {
    const { logs, objects } = evidence;
    const hasDump = objects.dumps.some(({ stage }) => stage !== 'quoted');
    if (hasDump || failure.at === undefined || !isWait(failure) || WANTS_TROUBLE.test(wordsOf(failure, test)))
      return undefined;
    const said = [...test.steps.slice(0, failure.stepsBefore).map(({ citation }) => citation), ...failure.lines];
    const findings: Finding[] = [];
    for (const node of new Set(logs.files({ of: 'node' }).flatMap((file) => file.node ?? []))) {
      for (const finding of await failingPods(logs.ofNode(node, 'kubelet'), window.to, window, evidence)) {
        const pod = finding.links[0]?.about;
        const mention = pod && mentionOf(pod, said);
        if (!pod || !mention) continue;
        const link = { claim: `The test names ${mention.focus}`, evidence: [mention], inferred: true };
        findings.push({ ...finding, links: [link, ...finding.links] });
      }
    }
    return findings;
  },
});
