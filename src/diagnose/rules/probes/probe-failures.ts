import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import type { ProbeName } from '../services/ports.ts';
import { probedPort } from '../services/ports.ts';
import type { Container } from '../workloads/pods.ts';

export type ProbeFailure = { text: string; citation: Citation };

/** How one probe failed, oldest first: from the Pod's Events, or else the kubelet's log. */
export async function probeFailures(
  pod: Resource,
  container: Container,
  probe: ProbeName,
  { events, logs }: Evidence,
): Promise<ProbeFailure[]> {
  const type = probe.replace('Probe', '');
  const port = probedPort(container.spec.key(probe), pod);
  // The message names no container, but it may name the port.
  const isOurs = (text: string): boolean =>
    Number(/[\d\]]:(\d{2,5})\b/.exec(text)?.[1] ?? port ?? 0) === (port ?? 0) || !port;
  const reported = (await events.about(pod))
    .filter(
      ({ reason, message }) => reason === 'Unhealthy' && message.toLowerCase().startsWith(type) && isOurs(message),
    )
    .map((event) => ({ text: event.message.replace(/^[^:]*: ?/, ''), citation: event.cite() }));
  if (reported.length > 0) return reported;
  const logged = await logs.search(logs.ofNode(pod.field('spec.nodeName').text ?? '', 'kubelet'), {
    containing: '"Probe failed"',
    where: ({ fields }) =>
      fields.pod === `${pod.namespace}/${pod.name}` &&
      fields.containerName === container.name &&
      fields.probeType?.toLowerCase() === type,
  });
  return logged.slice(-5).map((entry) => ({ text: entry.fields.output ?? '', citation: entry.cite('output=') }));
}
