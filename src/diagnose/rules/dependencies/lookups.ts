import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { dnsBroken } from '../../causes/service.ts';
import { hostLookedUp } from '../../classify/last-words.ts';
import type { Cause, Finding, Question, Span } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { listed } from '../../wording.ts';
import { appOf, representatives, withLabels } from '../workloads/pods.ts';
import { noSuchService } from './addresses.ts';
import { lookalikeOf, resolveHost } from './service-names.ts';

const RESOLVER_FAILED = /i\/o timeout|connection refused|server misbehaving|EAI_AGAIN|Temporary failure|Try again/i;

/** The setting that takes the Pod off the cluster's DNS. */
export function ownResolver(pod: Resource): { field: Field; what: string } | undefined {
  const [policy, onHost] = [pod.field('spec.dnsPolicy'), pod.field('spec.hostNetwork')];
  const servers = pod.field('spec.dnsConfig.nameservers').items.map(({ text }) => text ?? '');
  if (policy.text === 'None') return { field: policy, what: `dnsPolicy None, with the name server ${listed(servers)}` };
  if (policy.text === 'Default') return { field: policy, what: "dnsPolicy Default, which is its Node's DNS" };
  if (onHost.value === true && policy.text !== 'ClusterFirstWithHostNet')
    return { field: onHost, what: 'hostNetwork without dnsPolicy ClusterFirstWithHostNet' };
  return undefined;
}

/** Why a lookup failed: the name is wrong, the Pod asks the wrong server, or the cluster's DNS is down. */
export async function failedLookup(pod: Resource, text: string, window: Span, evidence: Evidence): Promise<Finding> {
  const host = hostLookedUp(text);
  const { service, isKnown } = host
    ? await resolveHost(host, pod, evidence.objects)
    : { service: undefined, isKnown: false };
  const cause: Cause = {
    kind: dnsBroken,
    summary: `${appOf(pod)} cannot resolve ${host ?? 'a name'}.`,
    culprit: pod,
    topic: appOf(pod),
    pace: 'stuck',
  };
  const resolver = ownResolver(pod);
  const isInCluster = isKnown || /\.svc\b/.test(host ?? '');
  if (resolver && (isInCluster || pod.field('spec.dnsPolicy').text === 'None')) {
    const summary = `${appOf(pod)} cannot resolve ${host ?? 'names'}: it has ${resolver.what}.`;
    const policy = pod.field('spec.hostNetwork').value === true ? 'ClusterFirstWithHostNet' : 'ClusterFirst';
    return {
      links: [{ claim: `It has ${resolver.what}`, evidence: [resolver.field.cite()] }],
      cause: {
        ...cause,
        summary,
        fix: `Set dnsPolicy to ${policy} in ${appOf(pod)}, or give it a name server that knows the cluster's names.`,
      },
    };
  }
  const isResolverAtFault = RESOLVER_FAILED.test(text);
  if (host && !service && !isResolverAtFault && (isKnown || (await lookalikeOf(host, pod, evidence.objects))))
    return noSuchService(host, pod, evidence);

  const here = evidence.objects.beside(pod);
  const system = (kind: string): Promise<Resource[]> => here.list({ kind, namespace: 'kube-system' });
  const servers = withLabels(await system('Pod'), { 'k8s-app': 'kube-dns' });
  const suspects = servers.length > 0 ? servers : withLabels(await system('Deployment'), { 'k8s-app': 'kube-dns' });
  const isDown = servers.every((one) => notReadyLink(one, window));
  // A headless Service has no record while it has no Ready Pod.
  const headless = service?.field('spec.clusterIP').text === 'None' ? [service] : [];
  return {
    links: [],
    next: [...(isDown ? representatives(suspects) : []), ...headless].map(
      (subject): Question => ({ about: 'ready', subject, window }),
    ),
    cause: { ...cause, lead: !isResolverAtFault, general: true },
  };
}
