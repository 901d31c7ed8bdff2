import type { Field } from '../../../evidence/objects/field.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { controllerDown } from '../../causes/controller.ts';
import { CLUSTER_API, isClusterApi } from '../../machines.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { withoutPodSuffix } from './controller-logs.ts';

/** Cluster API's providers are deployed as `<short name>-controller-manager`. */
const PROVIDERS: [RegExp, string][] = [
  [/^(?:Docker|Dev)/, 'capd'],
  [/^(?:AWS|EKS)/, 'capa'],
  [/^Azure/, 'capz'],
  [/^(?:GCP|GKE)/, 'capg'],
  [/^VSphere/, 'capv'],
  [/^OpenStack/, 'capo'],
  [/^Metal3/, 'capm3'],
  [/^KubeadmConfig/, 'capi-kubeadm-bootstrap'],
  [/^KubeadmControlPlane/, 'capi-kubeadm-control-plane'],
];
const COMMON_WORDS =
  /^(?:io|com|org|dev|net|sh|k8s|x-k8s|kubernetes|apps?|api|core|cluster|infrastructure|bootstrap|controlplane|management)$/;

const appName = ({ kind, name }: ObjectRef): string => (kind === 'Pod' ? withoutPodSuffix(name) : name);

export function looksLikeControllerOf(workload: ObjectRef, subject: Resource): boolean {
  const provider = subject.group === CLUSTER_API ? 'capi' : PROVIDERS.find(([kind]) => kind.test(subject.kind))?.[1];
  if (isClusterApi(subject) && provider) return appName(workload) === `${provider}-controller-manager`;
  const words = [subject.kind.toLowerCase(), ...subject.group.split('.')].filter(
    (word) => word.length > 2 && !COMMON_WORDS.test(word),
  );
  const name = `${workload.namespace}/${appName(workload)}`;
  return (
    /controller|operator|manager/.test(name) &&
    words.some((word) => name.replaceAll('-', '').includes(word.replaceAll('-', '')))
  );
}

function downFinding(workload: Resource, subject: Resource, state: string, proof: Field, window: Span): Finding {
  const claim = `${workload.title} is the controller of ${subject.kind}s, and ${state}`;
  return {
    links: [{ claim, evidence: [proof.cite()], about: workload, inferred: true }],
    next: workload.field('spec.replicas').number === 0 ? undefined : { about: 'ready', subject: workload, window },
    cause: { kind: controllerDown, summary: `${claim}.`, culprit: workload, topic: appName(workload), pace: 'stuck' },
  };
}

/** A controller that never started has no log, so it is found by its name. */
export const controllerWorkload = defineRule({
  name: 'controller-workload',
  answers: ['reconciled'],
  general: true,
  causes: [controllerDown],
  async apply({ subject, window }, { objects }) {
    if (!subject.group.includes('.')) return undefined;
    const candidates = async (kind: string): Promise<Resource[]> =>
      (await objects.beside(subject).list({ kind })).filter((one) => looksLikeControllerOf(one, subject));
    const deployments = await candidates('Deployment');
    if (deployments.length === 0) {
      // Many dumps have Pods, but not what owns them.
      const pods = await candidates('Pod');
      const isDown = pods.every((pod) => notReadyLink(pod, window));
      return isDown ? pods.map((pod) => downFinding(pod, subject, 'was not Ready', pod.key('status'), window)) : [];
    }
    return deployments.flatMap((deployment) => {
      const replicas = deployment.field('spec.replicas');
      if (replicas.number === 0) return downFinding(deployment, subject, 'is scaled to zero', replicas, window);
      const isUp = (deployment.field('status.availableReplicas').number ?? 0) > 0;
      if (isUp || !notReadyLink(deployment, window)) return [];
      return downFinding(deployment, subject, 'has no Pod available', deployment.key('status'), window);
    });
  },
});
