import type { Evidence } from '../../../evidence/evidence.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { kubeletDown, runtimeDown } from '../../causes/node.ts';
import { serviceQuota } from '../../causes/quota.ts';
import { kubeProxyDown } from '../../causes/service.ts';
import type { Finding, Span } from '../../rule.ts';
import { allowances, refusedByQuota } from '../admission/quota.ts';
import { stoppedSchedulers } from '../components/scheduler.ts';
import { stoppedUnit, unitStates } from '../components/units.ts';
import { addressesOf, wrongAddresses } from '../dependencies/addresses.ts';
import { lastingError } from '../dependencies/calls.ts';
import { hasSelector, podsBehind, servicesOf, WORKLOAD_KINDS, workloadsBehind } from '../services/backends.ts';
import { brokenRoute } from '../services/service.ts';
import { appOf } from '../workloads/pods.ts';

/** Each of these is compared with a whole namespace, so their number is bounded. */
const MOST_COMPARED = 200;
const LOGS_AT_ONCE = 8;

export async function stoppedUnits(evidence: Evidence): Promise<Finding[]> {
  const states = await unitStates(evidence.logs, ['containerd', 'crio', 'kubelet', 'kube-proxy']);
  const hasRuntime = new Set(
    states.filter(({ unit, isDown }) => !isDown && !unit.startsWith('kube')).map(({ node }) => node),
  );
  const down = states.filter(({ node, unit, isDown }) => isDown && (unit.startsWith('kube') || !hasRuntime.has(node)));
  const withoutRuntime = new Set(down.filter(({ unit }) => !unit.startsWith('kube')).map(({ node }) => node));
  const findings = down
    .filter(({ node, unit }) => unit !== 'kubelet' || !withoutRuntime.has(node))
    .map((state) =>
      stoppedUnit(
        state,
        state.unit === 'kubelet' ? kubeletDown : state.unit === 'kube-proxy' ? kubeProxyDown : runtimeDown,
      ),
    );
  return [...findings, ...[(await stoppedSchedulers(evidence)) ?? []].flat()];
}

/** A workload may rest at zero on purpose. It is missed if it was scaled down lately, by no autoscaler, or is called. */
async function isAtRest(workload: Resource, service: Resource, { objects, events }: Evidence): Promise<boolean> {
  if (workload.field('spec.replicas').number !== 0) return false;
  const list = (kind: string): Promise<Resource[]> =>
    objects.beside(workload).list({ kind, namespace: workload.namespace });
  const isAutoscaled =
    Object.keys({ ...workload.labels, ...workload.annotations }).some((key) => /knative|keda|idling/.test(key)) ||
    (await list('ScaledObject')).some((scaler) => scaler.field('spec.scaleTargetRef.name').text === workload.name);
  if (isAutoscaled) return true;
  const wasRunning = (await events.about(workload)).some(({ message }) => /^Scaled down|^delete Pod/i.test(message));
  if (wasRunning) return false;
  for (const pod of (await list('Pod')).slice(0, MOST_COMPARED))
    if ((await addressesOf(pod, objects)).some(({ host }) => host.split('.', 1)[0] === service.name)) return false;
  return true;
}

async function brokenRoutes(services: readonly Resource[], window: Span, evidence: Evidence): Promise<Finding[]> {
  const findings: Finding[] = [];
  let compared = 0;
  for (const service of services.filter(hasSelector)) {
    const isEmpty = (await podsBehind(service, evidence.objects)).length === 0;
    if (isEmpty && ++compared > MOST_COMPARED) continue;
    const [workload] = isEmpty ? await workloadsBehind(service, evidence.objects) : [];
    if (workload && (await isAtRest(workload, service, evidence))) continue;
    for (const finding of await brokenRoute(service, window, evidence))
      if (!finding.cause?.lead) findings.push(finding.cause ? finding : { ...finding, onlyIfExplained: true });
  }
  return findings;
}

/** A full quota is no fault. With a workload that serves a port and has no Service, it is the likely reason. */
async function crowdedOutServices(all: readonly Resource[], { objects }: Evidence): Promise<Finding[]> {
  const limited = new Set(all.filter(({ kind }) => kind === 'ResourceQuota').map(({ namespace }) => namespace));
  const findings: Finding[] = [];
  for (const workload of all.filter(({ kind, namespace }) => WORKLOAD_KINDS.includes(kind) && limited.has(namespace))) {
    const port = workload.field('spec.template.spec.containers').key(0).key('ports').key(0).key('containerPort');
    const [quota] = port.exists ? await allowances(workload, serviceQuota, objects) : [];
    if (!quota || quota.room > 0 || (await servicesOf(workload, objects)).length > 0) continue;
    if (!(await objects.beside(workload).collected('Service', workload.namespace))) continue;
    const unserved = {
      claim: `${workload.title} serves port ${port.text}, and no Service selects it`,
      evidence: [port.cite()],
      about: workload,
    };
    findings.push(refusedByQuota(quota, `a Service for ${workload.name}`, [unserved]));
  }
  return findings;
}

/** Ready Pods that call what is not there, or whose logs repeat a refusal. */
async function failingCallers(pods: readonly Resource[], window: Span, evidence: Evidence): Promise<Finding[]> {
  const ready = new Map(
    pods.filter((pod) => healthOf(pod).state === 'ready').map((pod) => [`${pod.namespace}/${pod.name}`, pod]),
  );
  const [complaining, suspects] = [new Set<Resource>(), new Map<string, Resource>()];
  const appKey = (pod: Resource): string => `${pod.cluster}/${pod.namespace}/${appOf(pod)}`;
  const { default: pLimit } = await import('p-limit');
  await pLimit(LOGS_AT_ONCE).map(evidence.logs.files({ of: 'pod' }), async (file) => {
    const pod = ready.get(`${file.namespace}/${file.pod}`);
    if (pod && (await lastingError(file, window, evidence.logs))) complaining.add(pod);
  });
  for (const pod of ready.values()) if (complaining.has(pod)) suspects.set(appKey(pod), pod);
  let compared = 0;
  for (const [key, pod] of new Map([...ready.values()].map((one) => [appKey(one), one]))) {
    if (suspects.size >= MOST_COMPARED) break;
    if (suspects.has(key) || (await addressesOf(pod, evidence.objects)).length === 0 || ++compared > 10 * MOST_COMPARED)
      continue;
    if ((await wrongAddresses(pod, evidence)).length > 0) suspects.set(key, pod);
  }
  return [...suspects.values()]
    .slice(0, MOST_COMPARED)
    .map((subject) => ({ links: [], next: { about: 'ready', subject, window }, onlyIfExplained: true }));
}

/** What is wrong though no object's status says so. */
export async function quietFaults(all: readonly Resource[], window: Span, evidence: Evidence): Promise<Finding[]> {
  const ofKind = (wanted: string): Resource[] => all.filter(({ kind, group }) => kind === wanted && group === '');
  return [
    ...(await stoppedUnits(evidence)),
    ...(await brokenRoutes(ofKind('Service'), window, evidence)),
    ...(await crowdedOutServices(all, evidence)),
    ...(await failingCallers(ofKind('Pod'), window, evidence)),
  ];
}
