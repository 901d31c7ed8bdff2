import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Finding, Question, Span } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { appOf, hasEnded, representatives } from '../workloads/pods.ts';

const SERVICE_HOST = /^([a-z][a-z\d-]*)(?:\.([a-z\d-]+))?(?:\.svc\b.*)?$/;

/** Where Services were not collected, the Pods behind a host name are told by their names. Nothing if one is Ready. */
export async function throughNamesakes(
  host: string,
  ownNamespace: string | undefined,
  window: Span,
  objects: Objects,
): Promise<Finding | undefined> {
  const [, name, namespace = ownNamespace] = SERVICE_HOST.exec(host) ?? [];
  if (!name || !namespace || (await objects.collected('Service'))) return undefined;
  const namesakes = (await objects.list({ kind: 'Pod', namespace })).filter(
    (pod) => !hasEnded(pod) && `${name}-`.startsWith(`${appOf(pod)}-`),
  );
  // `cert-manager-webhook` is served by the workload of that name, not by `cert-manager`.
  const longest = Math.max(0, ...namesakes.map((pod) => appOf(pod).length));
  const pods = namesakes.filter((pod) => appOf(pod).length === longest);
  const [first] = pods;
  if (!first || !pods.every((pod) => notReadyLink(pod, window))) return undefined;
  const claim = `Going by its name, ${appOf(first)} is behind Service ${name}, and it has no Ready Pod`;
  return {
    links: [{ claim, evidence: [first.cite()], inferred: true }],
    next: representatives(pods).map((subject): Question => ({ about: 'ready', subject, window })),
  };
}
