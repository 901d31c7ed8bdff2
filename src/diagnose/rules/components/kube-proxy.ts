import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { kubeProxyDown } from '../../causes/service.ts';
import type { Finding, Span } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { representatives, withLabels } from '../workloads/pods.ts';
import { stoppedUnit, unitStates } from './units.ts';

/** Where kube-proxy is down, as a unit or as a Pod: on the caller's Node, or for a Service on any. */
export async function proxyOutages(user: Resource, window: Span, { logs, objects }: Evidence): Promise<Finding[]> {
  const node = user.field('spec.nodeName').text;
  const units = (await unitStates(logs, ['kube-proxy'], node)).filter(({ isDown }) => isDown);
  const system = await objects.beside(user).list({ kind: 'Pod', namespace: 'kube-system' });
  const pods = withLabels(system, { 'k8s-app': 'kube-proxy' }).filter(
    (pod) => pod !== user && (!node || pod.field('spec.nodeName').text === node) && notReadyLink(pod, window),
  );
  const needs = {
    claim: `${user.title} needs kube-proxy for Service addresses`,
    evidence: [user.cite()],
    about: user,
    inferred: true,
  };
  const findings: Finding[] = [
    ...units.map((unit) => stoppedUnit(unit, kubeProxyDown)),
    ...representatives(pods).map((pod): Finding => {
      const name = pod.field('spec.nodeName').text ?? '';
      return {
        links: [],
        next: { about: 'ready', subject: pod, window },
        closing: [notReadyLink(pod, window) ?? []].flat(),
        cause: {
          kind: kubeProxyDown,
          summary: `kube-proxy is not Ready on ${name}.`,
          culprit: { kind: 'Node', name },
          topic: 'node',
          pace: 'stuck',
        },
      };
    }),
  ];
  return findings.map((finding) => ({ ...finding, links: [needs, ...finding.links] }));
}
