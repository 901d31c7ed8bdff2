import type { Evidence } from '../../../evidence/evidence.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Sign } from '../../classify/last-words.ts';
import { REFUSAL_TEXTS } from '../../classify/last-words.ts';
import type { Link } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { logsOf } from '../containers/last-words.ts';
import { podsBehind } from '../services/backends.ts';
import { declaredPorts, numberOf } from '../services/ports.ts';
import { appOf } from '../workloads/pods.ts';
import { addressesOf } from './addresses.ts';
import { resolveHost } from './service-names.ts';

export const serves = (pod: Resource, port?: number): boolean =>
  declaredPorts(pod).some((one) => numberOf(one) === port);

const hasPort = (service: Resource, port?: number): boolean =>
  service.field('spec.ports').items.some((one) => one.key('port').number === port);

/** The host and port that an error names. */
export const addressIn = (text: string): (string | undefined)[] =>
  /([a-z\d][\w.-]{0,252}):(\d{2,5})\b(?![:.]\d)/i
    .exec(text.replace(/\d\d:\d\d:\d\d\S*|\b\w+\.(?:go|java|py|js):\d+/g, ''))
    ?.slice(1) ?? [];

/** The Service that a failed call went to: the one that the error names, or the client's only one on that port. */
export async function calledService(
  client: Resource,
  text: string,
  sign: Sign,
  objects: Objects,
): Promise<Resource | undefined> {
  const [host, stated] = addressIn(text);
  if (host && /^[\d.]+$/.test(host)) {
    const services = await objects.beside(client).list({ kind: 'Service' });
    return services.find((one) => one.field('spec.clusterIP').text === host);
  }
  const named = host ? (await resolveHost(host, client, objects)).service : undefined;
  if (named) return named;
  const given = await Promise.all(
    (await addressesOf(client, objects)).map((one) => resolveHost(one.host, client, objects)),
  );
  const fitting = new Set(
    given.flatMap(({ service }) => (service && hasPort(service, Number(stated) || sign.port) ? [service] : [])),
  );
  return fitting.size === 1 ? [...fitting][0] : undefined;
}

export type Server = { pod: Resource; link: Link; isGuess?: boolean };

async function showingIt(pod: Resource, sign: Sign, { events, logs }: Evidence): Promise<Server | undefined> {
  const event = (await events.about(pod)).findLast(({ message }) => sign.pattern.test(message));
  const where = ({ text }: { text: string }): boolean => sign.pattern.test(text);
  const entry = event
    ? undefined
    : (await logs.search(logsOf(pod, undefined, logs), { containing: REFUSAL_TEXTS, where })).at(-1);
  const citation = event?.cite() ?? entry?.cite(sign.pattern);
  return citation && { pod, link: { claim: `${pod.title} reports the same`, evidence: [citation] } };
}

/** The server behind a refusal. The client's address for it is often in a Secret, and so has to be inferred. */
export async function serverOf(
  client: Resource,
  text: string,
  sign: Sign,
  evidence: Evidence,
): Promise<Server | undefined> {
  const { objects } = evidence;
  const service = await calledService(client, text, sign, objects);
  const [behind] = service ? await podsBehind(service, objects) : [];
  if (service && behind)
    return {
      pod: behind,
      link: {
        claim: `It calls ${service.title}, which sends to ${behind.title}`,
        evidence: [service.field('spec.selector').cite()],
      },
    };

  const pods = (await objects.beside(client).list({ kind: 'Pod', namespace: client.namespace })).filter((pod) =>
    serves(pod, sign.port),
  );
  for (const pod of pods) {
    const server = await showingIt(pod, sign, evidence);
    if (server) return server;
  }
  const apps = [...new Set(pods.map(appOf))];
  // The parts of one application tend to share the first word of their names.
  const kin = apps.filter((app) => app.startsWith(appOf(client).split('-', 1)[0] ?? ''));
  const pod = pods.find((one) => appOf(one) === (kin[0] ?? apps[0]));
  if (!pod) return undefined;
  const claim =
    apps.length === 1
      ? `${appOf(pod)} is the namespace's only server on port ${sign.port}`
      : `${listed(apps)} serve port ${sign.port}; ${appOf(pod)} ${kin.length === 1 ? 'is named like the client' : 'may be the one'}`;
  const port = declaredPorts(pod).find((one) => numberOf(one) === sign.port) ?? pod;
  return {
    pod,
    link: { claim, evidence: [port.key('containerPort').cite()], inferred: true },
    isGuess: apps.length > 1 && kin.length !== 1,
  };
}
