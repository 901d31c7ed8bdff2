import type { CauseKind } from '../rule.ts';

export const missingSecret: CauseKind = {
  code: 'config/missing-secret',
  meaning: 'A Secret that is needed, or one of its keys, does not exist.',
  evidence: '`secret "…" not found` or a missing key, in the state of a container, an event or an error.',
  fix: 'Create the Secret before what needs it, or correct the name.',
  avoid: ['Marking the reference optional: the program would start without it.'],
};

export const missingConfigMap: CauseKind = {
  code: 'config/missing-configmap',
  meaning: 'A ConfigMap that is needed, or one of its keys, does not exist.',
  evidence: '`configmap "…" not found` or a missing key, in the state of a container, an event or an error.',
  fix: 'Create the ConfigMap before what needs it, or correct the name.',
  avoid: ['Marking the reference optional: the program would start without it.'],
};

export const missingServiceAccount: CauseKind = {
  code: 'config/missing-service-account',
  meaning: "The Pod's ServiceAccount does not exist, so the Pod cannot be created.",
  evidence: '`serviceaccount "…" not found` in a refused request, while the Pod is still missing.',
  fix: 'Create the ServiceAccount first, or correct serviceAccountName.',
  avoid: ['Falling back to the default ServiceAccount: it lacks the permissions.'],
};

export const zeroReplicas: CauseKind = {
  code: 'config/zero-replicas',
  meaning: 'A workload that is needed is scaled to zero.',
  evidence: '`spec.replicas: 0` on a workload that was waited for, or that stands behind a Service.',
  fix: 'Scale it up, and find what scaled it down.',
  avoid: ['Trusting its Available condition: that is True with no replicas.'],
};
