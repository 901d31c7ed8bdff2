import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';

/** These errors follow from a control plane that is not up yet. Whatever keeps it down is the cause. */
export const KNOCK_ON =
  /connection to the workload cluster is down|cluster is not reachable|error getting kubeconfig secret|failed to create (?:remote cluster client|cluster accessor)/;

/** The logs that the layout files under a controller's Deployment. */
export const managerLogs = (logs: Logs): LogFile[] => logs.files().filter(({ workload }) => workload);

/** Every node has its proxy, network plugin and such in kube-system, and none of them reconciles objects. */
function mayBeController({ of, unit, namespace, pod }: LogFile): boolean {
  if (of === 'node') return unit === 'kube-controller-manager';
  return (
    unit === undefined &&
    (namespace !== 'kube-system' || /controller|operator|manager|provisioner|karpenter/.test(pod ?? ''))
  );
}

/** The logs that the subject's controller could have written. */
export function controllerLogsFor(subject: Resource, logs: Logs): LogFile[] {
  const candidates = logs.files().filter(mayBeController);
  const isNear = ({ cluster }: LogFile): boolean => !cluster || !subject.cluster || cluster === subject.cluster;
  // The dump after a failed deletion is filed under the workload cluster's name, and its controllers' logs are not.
  const hasOwn = subject.origin.dump.stage === 'main' && candidates.some((file) => file.workload && isNear(file));
  return candidates.filter((file) => isNear(file) || (!hasOwn && file.workload));
}

/** Whether a reconcile of this very object wrote the entry. A Machine shares its name with two other objects. */
export function isReconcileOf({ fields, text }: LogEntry, { kind, namespace, name }: ObjectRef): boolean {
  const qualified = namespace ? `${namespace}/${name}` : name;
  const isNamed =
    fields[kind] === qualified ||
    fields.request === qualified ||
    (fields.name === name && (fields.namespace ?? namespace) === namespace);
  const controller = fields.controllerKind ?? fields['reconciler kind'] ?? fields.controller;
  if (controller)
    return (
      isNamed &&
      (controller.toLowerCase().replace(/[-_]?controller$/, '') === kind.toLowerCase() ||
        (!/^[A-Z]/.test(controller) && fields[kind] === qualified && !fields.controllerKind))
    );
  return (
    fields[kind] === qualified ||
    (Object.keys(fields).length <= 1 && text.includes(qualified) && text.toLowerCase().includes(kind.toLowerCase()))
  );
}

export const withoutPodSuffix = (pod: string): string => pod.replace(/(?:-[a-z0-9]{6,10})?-[a-z0-9]{5}$/, '');

export function controllerOf({ workload, pod, namespace }: LogFile): ObjectRef | undefined {
  if (workload) return { kind: 'Deployment', namespace, name: workload };
  return pod ? { kind: 'Pod', namespace, name: pod } : undefined;
}

export const controllerName = (file: LogFile): string => controllerOf(file)?.name ?? file.unit ?? 'Its controller';
