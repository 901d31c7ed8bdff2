import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { kubeProxyDown, serviceProtocol, serviceSelector, targetPort } from '../../causes/service.ts';
import type { Finding, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { proxyOutages } from '../components/kube-proxy.ts';
import { representatives } from '../workloads/pods.ts';
import { hasSelector, podsBehind, servicesOf, workloadsBehind } from './backends.ts';
import { misroutedPorts, selectsNothing } from './misrouting.ts';
import { throughNamesakes } from './namesakes.ts';

function through(service: Resource, claim: string, backend: Resource, window: Span): Finding {
  return {
    links: [{ claim: `${service.title} ${claim}`, evidence: [service.field('spec.selector').cite()], about: service }],
    next: { about: 'ready', subject: backend, window } satisfies Question,
  };
}

/** What is wrong with the Service itself, or leaves it with no Pod at all. */
export async function brokenRoute(service: Resource, window: Span, { objects }: Evidence): Promise<Finding[]> {
  if (!hasSelector(service)) return [];
  const pods = await podsBehind(service, objects);
  if (pods.length > 0) return [misroutedPorts(service, pods) ?? []].flat();
  const workloads = await workloadsBehind(service, objects);
  if (workloads.length > 0)
    return workloads.map((workload) =>
      through(service, `has no Pod of ${workload.title} to send to`, workload, window),
    );
  return (await objects.beside(service).collected('Pod', service.namespace))
    ? [await selectsNothing(service, objects)]
    : [];
}

export const serviceRule = defineRule({
  name: 'service',
  answers: ['ready'],
  kinds: ['Service', 'Endpoints', 'EndpointSlice'],
  causes: [serviceSelector, targetPort, serviceProtocol, kubeProxyDown],
  async apply({ subject, window }, evidence): Promise<Finding[]> {
    const name = subject.labels['kubernetes.io/service-name'] ?? subject.name;
    const service = await evidence.objects.beside(subject).get({ kind: 'Service', namespace: subject.namespace, name });
    if (!service) return [];
    const broken = await brokenRoute(service, window, evidence);
    const pods = await podsBehind(service, evidence.objects);
    const unready = pods.filter((pod) => notReadyLink(pod, window));
    if (pods.length > 0 && unready.length === pods.length)
      return [...broken, ...representatives(unready).map((pod) => through(service, 'has no Ready Pod', pod, window))];
    if (broken.length > 0) return broken;
    const ofPods = representatives(pods).map((pod) => ({
      ...through(service, `sends to ${pod.title}`, pod, window),
      onlyIfExplained: true,
    }));
    return [...ofPods, ...(await proxyOutages(service, window, evidence))];
  },
});

export const uncollectedService = defineRule({
  name: 'uncollected-service',
  answers: ['serving'],
  causes: [],
  apply: ({ url, window }, { objects }) =>
    throughNamesakes(/\/\/([^:/]+)/.exec(url)?.[1] ?? '', undefined, window, objects),
});

/** A Pod can be Ready and still get no traffic. */
export const unreachedPod = defineRule({
  name: 'unreached-pod',
  answers: ['ready'],
  kinds: ['Pod'],
  general: true,
  causes: [],
  async apply({ subject: pod, window }, evidence): Promise<Finding[]> {
    if (notReadyLink(pod, window)) return [];
    const { objects } = evidence;
    const selecting = await servicesOf(pod, objects);
    // The Service that was meant for it may be the one that fails to select it.
    const services =
      selecting.length > 0 ? selecting : await objects.beside(pod).list({ kind: 'Service', namespace: pod.namespace });
    const findings: Finding[] = [];
    for (const service of services.filter(hasSelector)) {
      const behind = await podsBehind(service, objects);
      if (selecting.length > 0) findings.push(...[misroutedPorts(service, behind) ?? []].flat());
      else if (behind.length === 0 && pod.name.startsWith(service.name))
        findings.push(...(await brokenRoute(service, window, evidence)));
    }
    return findings.filter(({ cause }) => cause && !cause.lead);
  },
});
