import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Link } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { logsOf } from '../containers/last-words.ts';
import { servicesOf } from '../services/backends.ts';
import type { ProbeName } from '../services/ports.ts';
import {
  configuredPorts,
  declaredPorts,
  handlerOf,
  numberOf,
  PROBES,
  probedPort,
  resolvePort,
  targetOf,
} from '../services/ports.ts';
import type { Container } from '../workloads/pods.ts';
import type { ProbeFailure } from './probe-failures.ts';

export type Probed = { pod: Resource; container: Container; probe: ProbeName; failures: ProbeFailure[] };

/** A probe that can never pass. `problem` follows "The probe", and `remedy` follows "Make it". */
export type Misfit = {
  in: 'port' | 'protocol';
  problem: string;
  remedy: string;
  link: Link;
  failure?: ProbeFailure;
  lead?: boolean;
};

export const NO_ANSWER = /connection refused|failed to connect|timeout|deadline exceeded|timed out/i;
const OTHER_PROTOCOL =
  /malformed HTTP|HTTP response to HTTPS client|does not look like a TLS handshake|implement the grpc health protocol|server preface|HTTP request to an HTTPS server/;
/** What a server does with a request that it cannot parse. */
const HUNG_UP = /: EOF$|connection reset by peer|statuscode: (?:400|415|426|505)/;

function spokenBy(handler?: Field): string | undefined {
  if (handler?.path.at(-1) === 'grpc') return 'gRPC';
  return handler?.path.at(-1) === 'httpGet' ? (handler.key('scheme').text ?? 'HTTP') : undefined;
}

function protocolNamed(name = ''): string | undefined {
  const word = /^(grpc|https?|tcp|redis|mysql|postgres|mongo)/i.exec(name)?.[1];
  return word?.toLowerCase() === 'grpc' ? 'gRPC' : word?.toUpperCase();
}

async function servicePortsOf(pod: Resource, { objects }: Evidence): Promise<Field[]> {
  return (await servicesOf(pod, objects)).flatMap((service) => service.field('spec.ports').items);
}

async function wrongProtocol(
  { pod, container, probe, failures }: Probed,
  evidence: Evidence,
): Promise<Misfit | undefined> {
  const [handler, port] = [handlerOf(container.spec.key(probe)), probedPort(container.spec.key(probe), pod)];
  const spoken = spokenBy(handler);
  if (!handler || !spoken) return undefined;
  const siblings = PROBES.filter((other) => other !== probe && probedPort(container.spec.key(other), pod) === port);
  const names = [
    ...declaredPorts(pod).filter((one) => numberOf(one) === port),
    ...(await servicePortsOf(pod, evidence)).filter((one) => resolvePort(targetOf(one), pod) === port),
  ].flatMap((one) => [one.key('appProtocol'), one.key('name')]);
  const hints = [
    ...siblings
      .map((other) => handlerOf(container.spec.key(other)))
      .map((field) => ({ field, served: spokenBy(field) })),
    ...names.map((field) => ({ field, served: protocolNamed(field.text) })),
  ];
  const other = hints.find(({ served }) => served && served !== spoken);
  const last = failures.at(-1);
  const plain = failures.findLast(({ text }) => OTHER_PROTOCOL.test(text));
  const hungUp = last && HUNG_UP.test(last.text) ? last : undefined;
  const isAnswered = failures.some(({ text }) => /statuscode|NOT_SERVING/.test(text));
  const isMute = other?.served !== 'TCP' && !isAnswered && !/connection refused/.test(last?.text ?? '');
  if (!plain && !hungUp && !(other && isMute)) return undefined;
  const answered = /HTTP response to HTTPS client/.test(plain?.text ?? '') ? 'HTTP' : undefined;
  const served = answered ?? other?.served;
  const problem = `speaks ${spoken} to port ${port}, which serves ${served ?? 'another protocol'}`;
  return {
    in: 'protocol',
    problem,
    remedy: served ? `speak ${served}` : 'speak what that port serves (grpc, tcpSocket or another scheme)',
    link: {
      claim: `The probe ${problem}`,
      evidence: [handler.cite(), ...(other?.field ? [other.field.cite()] : [])],
      inferred: !plain,
    },
    failure: plain ?? last,
  };
}

const LISTENS = /listen|serving|server|bind|addr|port/i;

async function wrongPort({ pod, container, probe, failures }: Probed, evidence: Evidence): Promise<Misfit | undefined> {
  const field = handlerOf(container.spec.key(probe))?.key('port');
  const port = probedPort(container.spec.key(probe), pod);
  if (!field?.exists || (port && !failures.every(({ text }) => NO_ANSWER.test(text) || /errored|rpc error/.test(text))))
    return undefined;
  // Istio sends every probe through its agent, whose port is not declared.
  if (container.spec.key(probe).field('httpGet.path').text?.startsWith('/app-health/')) return undefined;
  const own = container.spec.key('ports').items;
  const siblings = PROBES.filter((other) => other !== probe).map((other) => probedPort(container.spec.key(other), pod));
  const known = [...own.map(numberOf), ...configuredPorts(container), ...siblings.filter((one) => one !== port)].filter(
    (one) => one !== undefined,
  );
  if (port && [...known, ...declaredPorts(pod).map(numberOf)].includes(port)) return undefined;
  const lines = await evidence.logs.search(logsOf(pod, container.name, evidence.logs), {
    containing: ['isten', 'erving', 'tarting', 'tarted', 'unning'],
    where: ({ text }) => LISTENS.test(text),
  });
  const portsIn = (text: string): number[] =>
    [...text.matchAll(/(?:port\W{1,4}|(?<!\d\d):|\.\d+:)(\d{2,5})\b/gi)].map(([, one]) => Number(one));
  const heard = lines.map((entry) => ({
    entry,
    ports: portsIn([entry.text, ...Object.values(entry.fields)].join(' ')),
  }));
  if (port && heard.some(({ ports }) => ports.includes(port))) return undefined;
  const announced = heard.findLast(({ entry, ports }) => /listen/i.test(entry.text) && ports.length > 0);
  const served = [...new Set(own.length > 0 ? own.map(numberOf) : (announced?.ports.slice(0, 1) ?? known))].map(String);
  if (port && served.length === 0) return undefined;

  // A health port that every probe agrees on is often just undeclared.
  const isServed = (await servicePortsOf(pod, evidence)).some((one) =>
    served.includes(String(resolvePort(targetOf(one), pod))),
  );
  const isShared = port !== undefined && siblings.includes(port);
  if (isShared && probe === 'readinessProbe' && container.spec.key('livenessProbe').exists) return undefined;
  const problem = `asks port ${field.text}, but the container ${served.length > 0 ? `serves ${listed(served)}` : 'has no port of that name'}`;
  const proof = own[0]?.key('containerPort').cite() ?? announced?.entry.cite();
  return {
    in: 'port',
    problem,
    remedy: served[0] ? `ask port ${served[0]}` : 'ask a port that the container declares',
    link: {
      claim: `The probe ${problem}`,
      evidence: [field.cite(), ...(proof ? [proof] : [])],
      inferred: failures.length === 0 || isShared,
    },
    failure: failures.at(-1),
    lead: isShared && !isServed && !announced,
  };
}

export async function misfitOf(probed: Probed, evidence: Evidence): Promise<Misfit | undefined> {
  return (await wrongPort(probed, evidence)) ?? wrongProtocol(probed, evidence);
}
