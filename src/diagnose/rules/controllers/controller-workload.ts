import type { Resource } from '../../../evidence/objects/resource.ts';
import { controllerDown } from '../../causes/controller.ts';
import { CLUSTER_API, isClusterApi } from '../../machines.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';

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

function looksLikeControllerOf(workload: Resource, subject: Resource): boolean {
  const provider = subject.group === CLUSTER_API ? 'capi' : PROVIDERS.find(([kind]) => kind.test(subject.kind))?.[1];
  if (isClusterApi(subject) && provider) return workload.name === `${provider}-controller-manager`;
  const words = [subject.kind.toLowerCase(), ...subject.group.split('.')].filter(
    (word) => word.length > 2 && !COMMON_WORDS.test(word),
  );
  const name = `${workload.namespace}/${workload.name}`;
  return (
    /controller|operator|manager/.test(name) &&
    words.some((word) => name.replaceAll('-', '').includes(word.replaceAll('-', '')))
  );
}

/** A controller that never started has no log, so it is found by its name. */
export const controllerWorkload = defineRule({
  name: 'controller-workload',
  answers: ['reconciled'],
  general: true,
  causes: [controllerDown],
  async apply({ subject, window }, { objects }) {
    if (!subject.group.includes('.')) return undefined;
    const deployments = await objects.beside(subject).list({ kind: 'Deployment' });
    return deployments
      .filter((deployment) => looksLikeControllerOf(deployment, subject))
      .flatMap((deployment): Finding[] => {
        const replicas = deployment.field('spec.replicas');
        const isOff = replicas.number === 0;
        const isUp = (deployment.field('status.availableReplicas').number ?? 0) > 0;
        if (!isOff && (isUp || !notReadyLink(deployment, window))) return [];
        const claim = `${deployment.title} is the controller of ${subject.kind}s, and ${isOff ? 'is scaled to zero' : 'has no Pod available'}`;
        return [
          {
            links: [
              {
                claim,
                evidence: [(isOff ? replicas : deployment.key('status')).cite()],
                about: deployment,
                inferred: true,
              },
            ],
            next: isOff ? undefined : { about: 'ready', subject: deployment, window },
            cause: {
              kind: controllerDown,
              summary: `${claim}.`,
              culprit: deployment,
              topic: deployment.name,
              pace: 'stuck',
            },
          },
        ];
      });
  },
});
