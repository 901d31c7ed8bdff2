import type { Objects } from '../../../evidence/objects/objects.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { webhookCertificate, webhookDenied, webhookUnreachable } from '../../causes/controller.ts';
import type { Finding, Question } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const CALL_FAILED = /failed calling webhook \\*"([^"\\]+)|conversion webhook for (\S+ Kind=\w+) failed/;
const DENIED =
  /admission webhook \\*"([^"\\]+)\\*" denied the request|ValidatingAdmissionPolicy '([^']+)'[^\n]{0,200} denied request/;
const SERVICE_URL = /https:\/\/([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b/;
const TRANSPORT =
  /x509: [^"\n]+|tls: [^"\n]+|connection refused|context deadline exceeded|no endpoints available|i\/o timeout|no route to host|connection reset by peer|\bEOF\b|service \\*"[^"\\]+\\*" not found/;

async function serviceOf(webhook: string, text: string, objects: Objects): Promise<ObjectRef | undefined> {
  const [, name, namespace] = SERVICE_URL.exec(text) ?? [];
  if (name) return { kind: 'Service', namespace, name };
  const lists = await Promise.all(
    ['Validating', 'Mutating'].map((type) => objects.list({ kind: `${type}WebhookConfiguration` })),
  );
  const hook = lists
    .flat()
    .flatMap((one) => one.key('webhooks').items)
    .find((one) => one.key('name').text === webhook);
  const service = hook?.field('clientConfig.service').strings;
  return service?.name ? { kind: 'Service', namespace: service.namespace, name: service.name } : undefined;
}

/** The Service, or where a dump has no Services, the only Pods that could stand behind it. */
async function backendsOf(service: ObjectRef, objects: Objects): Promise<Resource[]> {
  const dumped = await objects.get(service);
  if (dumped) return [dumped];
  const pods = await objects.list({ kind: 'Pod', namespace: service.namespace });
  return pods.filter((pod) =>
    pod
      .field('spec.containers')
      .items.some((container) =>
        container.key('ports').items.some((port) => port.key('name').text?.includes('webhook')),
      ),
  );
}

export const webhookError = defineRule({
  name: 'webhook-error',
  answers: ['error'],
  causes: [webhookUnreachable, webhookCertificate, webhookDenied],
  async apply({ subject, text, citation, window }, { objects }): Promise<Finding | undefined> {
    const [failed, denied] = [CALL_FAILED.exec(text), DENIED.exec(text)];
    const webhook = (failed ?? denied)?.slice(1).find(Boolean);
    if (!webhook) return undefined;
    const service = await serviceOf(webhook, text, objects);
    // An error that a controller keeps meeting holds its object up. One that a test met once says nothing of pace.
    const blamed = { culprit: service ?? subject, topic: webhook, pace: subject && ('stuck' as const) };
    if (!failed) {
      const summary = `Webhook ${webhook} denied the request: ${gist(text.slice(text.indexOf(' denied ')).replace(/^[^:]*: */, ''), /^/)}.`;
      return { links: [], cause: { kind: webhookDenied, summary, ...blamed } };
    }
    const how = gist(TRANSPORT.exec(text)?.[0] ?? text);
    if (/^(?:x509|tls): /.test(how)) {
      return {
        links: [],
        cause: {
          kind: webhookCertificate,
          summary: `The API server rejected the certificate of webhook ${webhook}: ${how}.`,
          ...blamed,
        },
      };
    }
    const url = /https:\/\/[^\s"\\]+/.exec(text)?.[0];
    const backends = service ? await backendsOf(service, objects) : [];
    return {
      links: service
        ? [
            {
              claim: `Service ${service.namespace}/${service.name} serves that webhook`,
              evidence: [{ ...citation, focus: SERVICE_URL }],
              about: service,
            },
          ]
        : [],
      next: [
        ...backends.map((backend): Question => ({ about: 'ready', subject: backend, window })),
        ...(url ? [{ about: 'serving', url, window } as const] : []),
      ],
      cause: {
        kind: webhookUnreachable,
        summary: `The API server could not reach webhook ${webhook}: ${how}.`,
        fix:
          service && how.startsWith('no endpoints')
            ? `Get a Ready Pod behind Service ${service.namespace}/${service.name} first, or remove the webhook's configuration if it is left over.`
            : undefined,
        ...blamed,
      },
      missing:
        backends.length > 0
          ? []
          : [`The Service's endpoints and its Pods' state at that time, to tell why it did not answer.`],
    };
  },
});
