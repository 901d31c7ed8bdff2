import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Container } from '../workloads/pods.ts';
import { containersOf } from '../workloads/pods.ts';

export const PROBES = ['startupProbe', 'livenessProbe', 'readinessProbe'] as const;
export type ProbeName = (typeof PROBES)[number];

/** A Pod's containers share their ports. */
export const declaredPorts = (pod: Resource): Field[] =>
  containersOf(pod).flatMap(({ spec, isInit }) => (isInit ? [] : spec.key('ports').items));

export const numberOf = (declared: Field): number | undefined => declared.key('containerPort').number;

/** The number behind a port that may be given by name. */
export function resolvePort(port: Field, pod: Resource): number | undefined {
  const named = declaredPorts(pod).find((one) => port.text !== undefined && one.key('name').text === port.text);
  return port.number ?? (named ? numberOf(named) : Number(port.text) || undefined);
}

export const targetOf = (servicePort: Field): Field =>
  servicePort.key(servicePort.key('targetPort').exists ? 'targetPort' : 'port');

export const handlerOf = (probe: Field): Field | undefined =>
  ['httpGet', 'grpc', 'tcpSocket'].map((name) => probe.key(name)).find(({ exists }) => exists);

export function probedPort(probe: Field, pod: Resource): number | undefined {
  const handler = handlerOf(probe);
  return handler && resolvePort(handler.key('port'), pod);
}

/** A port given as a flag or a variable: `--port=80`, `-p 80`, `:80`, `0.0.0.0:80`. Another host's address is not one. */
const OWN_PORT =
  /(?:(?:ports?|listen|server|\s-[a-z]?[lp])[=\s]|(?:[=\s]|0\.0\.0\.0|\[::\]|127\.0\.0\.1|localhost|[)+*]):)(\d{2,5})(?![\w.])/gi;

/** Declaring a port is optional, so these count too: the ones that its settings name. */
export function configuredPorts({ spec }: Container): number[] {
  const variables = spec
    .key('env')
    .items.filter((one) => /PORT|ADDR|LISTEN|BIND|URLS/i.test(one.key('name').text ?? ''));
  const settings = [
    ...[...spec.key('command').items, ...spec.key('args').items].map(({ text }) => text),
    ...variables.map((one) => `port=${one.key('value').text}`),
  ];
  return [...settings.join(' ').matchAll(OWN_PORT)].map(([, port]) => Number(port));
}
