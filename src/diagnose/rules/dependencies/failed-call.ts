import type { Evidence } from '../../../evidence/evidence.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { connectionsExhausted, dependencyAuth, dependencyUnreachable, readOnly } from '../../causes/dependency.ts';
import { dnsBroken, unknownAddress } from '../../causes/service.ts';
import type { Sign } from '../../classify/last-words.ts';
import type { Cause, CauseKind, Finding, Span } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { proxyOutages } from '../components/kube-proxy.ts';
import { phrase } from '../containers/last-words.ts';
import { throughNamesakes } from '../services/namesakes.ts';
import { appOf, containersOf } from '../workloads/pods.ts';
import { wrongAddresses } from './addresses.ts';
import { failedLookup } from './lookups.ts';
import { addressIn, calledService, serverOf } from './servers.ts';

export const DEPENDENCY_CAUSES: readonly CauseKind[] = [
  dependencyAuth,
  dependencyUnreachable,
  readOnly,
  connectionsExhausted,
  dnsBroken,
  unknownAddress,
];

const PROBLEMS = new Map<CauseKind, string>([
  [dependencyAuth, 'is refused its login'],
  [dependencyUnreachable, 'cannot connect to what it needs'],
  [readOnly, 'cannot write to its database, which is read-only'],
  [connectionsExhausted, 'is refused by its database, which has no connections left'],
  [dnsBroken, 'cannot resolve a name'],
]);

function secretsOf(pod: Resource): string {
  const names = containersOf(pod).flatMap(({ spec }) => [
    ...spec.key('envFrom').items.map((source) => source.field('secretRef.name').text),
    ...spec.key('env').items.map((variable) => variable.field('valueFrom.secretKeyRef.name').text),
  ]);
  const unique = [...new Set(names.filter((name) => name !== undefined))];
  return unique.length > 0 ? `; its variables come from Secret ${listed(unique)}` : '';
}

async function refusedByServer(
  client: Resource,
  text: string,
  sign: Sign,
  cause: Cause,
  evidence: Evidence,
): Promise<Finding> {
  const server = await serverOf(client, text, sign, evidence);
  if (!server) return { links: [], cause };
  const app = appOf(server.pod);
  const [problem, fix] =
    sign.kind === readOnly
      ? [
          'is read-only, and refuses writes',
          `Make the primary of ${app} writable again, or point its clients at the primary.`,
        ]
      : ['has no connections left', `Raise the connection limit of ${app}, or shrink its clients' pools.`];
  return {
    links: [server.link],
    cause: { ...cause, summary: `${app} ${problem}.`, fix, culprit: server.pod, topic: app, lead: server.isGuess },
  };
}

async function notReached(
  client: Resource,
  text: string,
  sign: Sign,
  cause: Cause,
  window: Span,
  evidence: Evidence,
): Promise<Finding> {
  const [deeper] = [...(await wrongAddresses(client, evidence)), ...(await proxyOutages(client, window, evidence))];
  if (deeper) return deeper;
  const own: Cause = {
    ...cause,
    fix: `Check the host and port that ${appOf(client)} is given${secretsOf(client)}.`,
    general: true,
  };
  const server =
    (await calledService(client, text, sign, evidence.objects)) ??
    (sign.port ? (await serverOf(client, text, sign, evidence))?.pod : undefined);
  if (server) return { links: [], next: { about: 'ready', subject: server, window }, cause: own };
  const guessed = await throughNamesakes(addressIn(text)[0] ?? '', client.namespace, window, evidence.objects);
  return { links: [], ...guessed, cause: own };
}

/** What follows from a line in which a Pod says that a call of its own failed. Nothing for any other line. */
export async function failedCall(
  client: ObjectRef,
  { text, sign }: { text: string; sign?: Sign },
  window: Span,
  evidence: Evidence,
): Promise<Finding | undefined> {
  const problem = sign && PROBLEMS.get(sign.kind);
  if (!sign || !problem) return undefined;
  const { kind } = sign;
  const summary = `${appOf(client)} ${problem}: ${phrase({ text, sign })}.`;
  const cause: Cause = { kind, summary, culprit: client, topic: appOf(client), pace: 'stuck' };
  if (!(client instanceof Resource)) return { links: [], cause };
  if (kind === dnsBroken) return failedLookup(client, text, window, evidence);
  if (kind === dependencyUnreachable) return notReached(client, text, sign, cause, window, evidence);
  if (kind !== dependencyAuth) return refusedByServer(client, text, sign, cause, evidence);
  return {
    links: [],
    cause: { ...cause, fix: `Correct the user or password that ${appOf(client)} is given${secretsOf(client)}.` },
  };
}
