import type { CauseKind } from '../rule.ts';

export const kubeletDown: CauseKind = {
  code: 'node/kubelet-down',
  meaning: 'The kubelet is not running, or no longer reports.',
  evidence: "The Node's Ready condition is Unknown, or the kubelet's log or unit shows that it exited.",
  fix: "Find why the kubelet stopped in the node's journal, and mend that.",
  avoid: ['Deleting or restarting its Pods: nothing on the node acts on them.'],
};

export const runtimeDown: CauseKind = {
  code: 'node/runtime-down',
  meaning: 'The container runtime is not running, or does not answer the kubelet.',
  evidence:
    '`container runtime is down` on the Node, a kubelet that cannot reach the CRI socket, or the exit of the runtime itself.',
  fix: 'Mend what stops the runtime, such as its configuration, in the node image or the bootstrap commands.',
  avoid: ['Restarting the kubelet: it fails only because the runtime does.'],
};

export const nodePressure: CauseKind = {
  code: 'node/pressure',
  meaning: 'The node ran short of memory, disk or process ids, and evicts or refuses Pods.',
  evidence:
    "A pressure condition on the Node, a Pod that was evicted for it, or `no space left on device` under the runtime's folder.",
  fix: 'Give the node more of that resource, or run less on it at once.',
  avoid: ['A toleration for the pressure taint: the kubelet would evict the Pod anyway.'],
};

export const hostLimit: CauseKind = {
  code: 'node/host-limit',
  meaning: 'A limit of the host was reached, such as inotify instances, open files or Pod addresses.',
  evidence:
    '`too many open files`, a failed inotify or fsnotify call, or an exhausted address range, in the error that stopped a component.',
  fix: 'Raise the limit on the host (for kind, fs.inotify.max_user_instances and max_user_watches), or run fewer clusters at once.',
  avoid: ['Raising timeouts: the component has exited.'],
};

export const bootstrapFailed: CauseKind = {
  code: 'node/bootstrap-failed',
  meaning: 'The commands that turn a machine into a node failed.',
  evidence: 'A failed kubeadm phase or cloud-init module, or a kubelet that rejects its flags or configuration.',
  fix: 'Mend the first failed step in the bootstrap configuration or the node image.',
  avoid: ['A longer timeout: once bootstrap has exited, more time changes nothing.'],
};

export const neverJoined: CauseKind = {
  code: 'node/never-joined',
  unlessExplainedBy: 'booted',
  restsOnAbsence: true,
  meaning: 'The machine was provisioned, but no Node registered for it.',
  evidence: 'A Machine with a providerID and no nodeRef, and no such Node in the workload cluster.',
  fix: "Read that machine's kubelet and bootstrap logs, and collect them if the suite does not.",
  avoid: ['A longer timeout, until those logs show that it was only slow.'],
};

export const notInitialized: CauseKind = {
  code: 'node/not-initialized',
  restsOnAbsence: true,
  meaning: 'The Node registered, but its cloud provider or a start-up agent never finished setting it up.',
  evidence: 'An `uninitialized` taint that stays, often with no spec.providerID.',
  fix: 'Install or repair the cloud controller manager, or whichever agent removes the taint.',
  avoid: ['A toleration for the taint: the Node would still not be initialized.'],
};

export const nodeUnhealthy: CauseKind = {
  code: 'node/unhealthy',
  restsOnAbsence: true,
  meaning: 'The Node was not Ready, for a reason that no other code covers.',
  evidence: "The Node's conditions, a Machine's copy of them, or a control-plane Machine's failed component condition.",
  fix: "Read the kubelet's log around that time.",
  avoid: ['Leaving the Node out of the check: it would hide real outages.'],
};

export const notProvisioned: CauseKind = {
  code: 'machine/not-provisioned',
  unlessExplainedBy: 'reconciled',
  restsOnAbsence: true,
  meaning: "The infrastructure provider did not finish creating the machine or the cluster's infrastructure.",
  evidence: 'An infrastructure object that stays not ready, with no error that says why.',
  fix: "Read the provider's log and the cloud's activity log for that machine.",
  avoid: ['A longer timeout, until those show that it was only slow.'],
};

export const versionSkew: CauseKind = {
  code: 'config/version-skew',
  meaning: 'A component is of a version that does not fit the others, or the settings that it was given.',
  evidence:
    'An unknown feature gate, an API version that is not served, a failed version check of kubeadm or of a MachineSet, or a Node whose kubelet is not the version that its Machine asks for.',
  fix: 'Align the versions, or make the setting depend on the version.',
  avoid: ['Ignoring preflight errors, or pinning the old version for good.'],
};
