import { printedBy } from '../../evidence/quoted/quoted-objects.ts';
import type { Expectation, Intent } from './expectation.ts';

export const NEVER_REGISTERED =
  /(?:did not appear|haven't appeared|to appear) in (?:the )?(?:Kubernetes |k8s )?API server/;
const NEVER_READY = /failed to wait for "[^"]+" \(\S+\) to be ready/;
const POD_WAIT = /\bpods?\b/i;
const NODE_LOGS =
  "This test's folder in the scenario-logs artifact, for the node's kubelet, containerd and provisioning logs.";

/** AgentBaker dumps no objects. All that is known of its Node and Pod is what the test printed. */
export const agentBaker: Expectation = {
  name: 'agentbaker',
  async recognise({ test, failure, window }, { objects, logs }): Promise<Intent | undefined> {
    const own = printedBy(test, objects);
    const [node] = (await own?.list({ kind: 'Node' })) ?? [];
    const [pod] = (await own?.list({ kind: 'Pod' })) ?? [];
    const hasLogs = logs.files({ of: 'node', node: node?.name ?? test.name ?? '' }).length > 0;
    const missing = hasLogs ? [] : [NODE_LOGS];
    if (NEVER_REGISTERED.test(failure.message) || NEVER_READY.test(failure.message)) {
      return {
        meaning: "That the scale set's Node registers and turns Ready. Its taints are not checked.",
        questions: node ? [{ about: 'ready', subject: node, window }] : [],
        missing,
      };
    }
    const isOwnLog = failure.elapsedMs !== undefined || test.steps.some(({ text }) => text.includes('. Taints: '));
    if (!isOwnLog || !pod || !POD_WAIT.test(failure.message)) return undefined;
    return {
      meaning: `That ${pod.title} runs on the new Node. The wait for that Node checked only Ready, not its taints.`,
      questions: [{ about: 'ready', subject: pod, window }],
      missing,
    };
  },
};
