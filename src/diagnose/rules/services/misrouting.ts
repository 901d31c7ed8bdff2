import type { Field } from '../../../evidence/objects/field.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { serviceProtocol, serviceSelector, targetPort } from '../../causes/service.ts';
import { describeLabels } from '../../classify/selectors.ts';
import { isNearly, lettersOf } from '../../classify/spelling.ts';
import type { Cause, CauseKind, Finding } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { appOf, containersOf, hasEnded } from '../workloads/pods.ts';
import { selectorOf, servicesOf } from './backends.ts';
import { configuredPorts, declaredPorts, numberOf, PROBES, probedPort, resolvePort, targetOf } from './ports.ts';

/** Labels that the controllers add, and that nobody writes in a selector by hand. */
const GENERATED_LABEL = /-hash$|pod-name$|pod-index$|template-generation$/;

const blame = (kind: CauseKind, service: Resource, problem: string, fix: string): Cause => ({
  kind,
  summary: `${service.title} ${problem}.`,
  culprit: service,
  topic: service.name,
  fix,
  pace: 'stuck',
});

/** The Pod that a Service with no Pods was evidently meant for: one of its name, or a stray one that nearly fits. */
async function intendedPod(service: Resource, objects: Objects): Promise<Resource | undefined> {
  const pods = (await objects.beside(service).list({ kind: 'Pod', namespace: service.namespace })).filter(
    (pod) => !hasEnded(pod),
  );
  const namesake = pods.find((pod) => pod.name.startsWith(service.name) && appOf(pod) === service.name);
  if (namesake) return namesake;
  const wanted = Object.entries(selectorOf(service));
  const targets = service.field('spec.ports').items.map(targetOf);
  for (const pod of pods) {
    const resembles = wanted.some(
      ([key, value]) =>
        Object.values(pod.labels).includes(value) || isNearly(lettersOf(value), lettersOf(pod.labels[key] ?? '')),
    );
    const serves =
      resembles &&
      targets.some((target) => declaredPorts(pod).some((one) => numberOf(one) === resolvePort(target, pod)));
    if (serves && (await servicesOf(pod, objects)).length === 0) return pod;
  }
  return undefined;
}

/** For a Service that selects no Pod and no workload. With no Pod that it was meant for, this is only a lead. */
export async function selectsNothing(service: Resource, objects: Objects): Promise<Finding> {
  const [selector, pod] = [selectorOf(service), await intendedPod(service, objects)];
  const problem = `selects ${describeLabels(selector)}, which no Pod has`;
  const links = [
    { claim: `${service.title} ${problem}`, evidence: [service.field('spec.selector').cite()], about: service },
  ];
  if (!pod) return { links, cause: { ...blame(serviceSelector, service, problem, serviceSelector.fix), lead: true } };
  const own = Object.entries(pod.labels).filter(([key]) => !GENERATED_LABEL.test(key));
  const comparable = own.filter(([key]) => key in selector);
  const labels = describeLabels(Object.fromEntries(comparable.length > 0 ? comparable : own));
  const meant = {
    claim: `${pod.title}, which it seems meant for, has ${labels}`,
    evidence: [pod.field('metadata.labels').cite()],
    inferred: true,
  };
  return {
    links: [...links, meant],
    cause: blame(
      serviceSelector,
      service,
      problem,
      `Set the selector of ${service.title} to ${labels}, or label the Pods of ${appOf(pod)} to match.`,
    ),
  };
}

const protocolOf = (port: Field): string => port.key('protocol').text ?? 'TCP';

function wrongProtocol(service: Resource, port: Field, pod: Resource): Finding | undefined {
  const target = resolvePort(targetOf(port), pod);
  const declared = declaredPorts(pod).filter((one) => numberOf(one) === target);
  const [served] = declared;
  const forwarded = service
    .field('spec.ports')
    .items.filter((one) => resolvePort(targetOf(one), pod) === target)
    .map(protocolOf);
  if (!served || declared.some((one) => forwarded.includes(protocolOf(one)))) return undefined;
  const problem = `forwards ${protocolOf(port)} to port ${target}, where ${appOf(pod)} serves ${protocolOf(served)}`;
  return {
    links: [
      {
        claim: `${service.title} forwards ${protocolOf(port)} to port ${target}`,
        evidence: [port.key('protocol').cite()],
        about: service,
      },
      {
        claim: `${pod.title} declares that port as ${protocolOf(served)}`,
        evidence: [served.key('protocol').cite()],
        inferred: true,
      },
    ],
    cause: blame(
      serviceProtocol,
      service,
      problem,
      `Set the protocol of port ${port.key('port').text} in ${service.title} to ${protocolOf(served)}.`,
    ),
  };
}

function isServed(port: Field, pod: Resource): boolean {
  const target = resolvePort(targetOf(port), pod);
  const containers = containersOf(pod).filter(({ isInit }) => !isInit);
  const known = [
    ...declaredPorts(pod).map(numberOf),
    ...containers.flatMap((one) => [
      ...configuredPorts(one),
      ...PROBES.map((probe) => probedPort(one.spec.key(probe), pod)),
    ]),
  ];
  // A sidecar's ports say nothing of a main container that declares none.
  const main = pod.field('spec.containers').key(0);
  return target !== undefined && (known.includes(target) || main.key('ports').items.length === 0);
}

/** Where the Service's ports and its Pods' disagree. Declaring ports is optional, so this is an inference. */
export function misroutedPorts(service: Resource, pods: readonly Resource[]): Finding | undefined {
  const ports = service.field('spec.ports').items;
  const kinds = [...new Map(pods.map((pod) => [appOf(pod), pod])).values()];
  const [pod] = kinds;
  // Clients of a headless Service connect to the Pod itself, so its ports forward nothing.
  if (!pod || service.field('spec.clusterIP').text === 'None') return undefined;
  const crossed = ports.map((port) => wrongProtocol(service, port, pod)).find(Boolean);
  if (crossed) return crossed;
  const unserved = ports.filter((port) => !kinds.some((one) => isServed(port, one)));
  const [port] = unserved;
  // Services often list an optional port that this deployment does not turn on.
  if (!port || unserved.length < ports.length) return undefined;
  const declared = declaredPorts(pod);
  const own = pod
    .field('spec.containers')
    .key(0)
    .key('ports')
    .items.map((one) => String(numberOf(one)));
  const serves = own.length > 0 ? `serves ${listed(own)}` : 'has no port of that name';
  const target = targetOf(port);
  return {
    links: [
      { claim: `${service.title} forwards to port ${target.text}`, evidence: [target.cite()], about: service },
      {
        claim: `${pod.title} ${serves}`,
        evidence: [(declared[0]?.key('containerPort') ?? pod).cite()],
        inferred: resolvePort(target, pod) !== undefined,
      },
    ],
    cause: blame(
      targetPort,
      service,
      `forwards to port ${target.text}, but ${appOf(pod)} ${serves}`,
      `Set targetPort in ${service.title} to ${own[0] ?? 'a port that its Pods declare'}.`,
    ),
  };
}
