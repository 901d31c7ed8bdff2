import type { Logs } from '../../../evidence/logs/logs.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { controlPlaneUnreachable, etcdSlow } from '../../causes/controller.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, plural } from '../../wording.ts';

const ETCD_TIMEOUT = /etcdserver: (?:request timed out|leader changed|no leader|too many requests)/;
const NOT_REACHED =
  /connection to the workload cluster is down|cluster is not reachable|"https:\/\/[^"/]+\/(?:apis?|version|healthz|readyz)\b[^"]{0,300}": [^\n]{0,200}(?:connection refused|i\/o timeout|no route to host|TLS handshake timeout|Client\.Timeout exceeded|context deadline exceeded|EOF)/;
const SLOW_DISK = ['slow fdatasync', 'sync duration of', 'took too long'];

async function slowEtcd(logs: Logs, window: Span, text: string, subject?: ObjectRef): Promise<Finding> {
  const files = logs.files().filter(({ container, unit }) => (container ?? unit) === 'etcd');
  const slow = await logs.search(files, { containing: SLOW_DISK, from: window.from - 30_000, to: window.to + 5000 });
  const last = slow.at(-1);
  const culprit = last?.file.node ? { kind: 'Node', name: last.file.node } : subject;
  return {
    links: last
      ? [
          {
            claim: `etcd logged ${plural(slow.length, 'slow operation')} at that time`,
            evidence: [last.cite()],
            about: culprit,
          },
        ]
      : [],
    cause: {
      kind: etcdSlow,
      summary: `etcd did not answer in time: ${gist(text, ETCD_TIMEOUT)}.`,
      culprit,
      topic: 'etcd',
      pace: 'slow',
    },
    missing: last ? [] : ["etcd's own log from the control-plane node, to tell a slow disk from a lost leader."],
  };
}

export const apiServerError = defineRule({
  name: 'api-server-error',
  answers: ['error'],
  general: true,
  causes: [etcdSlow, controlPlaneUnreachable],
  async apply({ subject, text, window }, { logs }) {
    if (ETCD_TIMEOUT.test(text)) return slowEtcd(logs, window, text, subject);
    if (!NOT_REACHED.test(text)) return undefined;
    // Every new cluster is unreachable for a while, and every deleted one for good, so this alone is only a lead.
    const summary = `The API server could not be reached: ${gist(text, NOT_REACHED)}.`;
    return {
      links: [],
      cause: { kind: controlPlaneUnreachable, summary, culprit: subject, topic: 'api-server', lead: true },
    };
  },
});
