import type { CauseKind } from '../rule.ts';

const NOT_BY_WAITING = 'A longer timeout: the scheduler gives the same answer until something changes.';

export const noCpu: CauseKind = {
  code: 'schedule/cpu',
  meaning: 'No Node has as much unreserved CPU as the Pod requests.',
  evidence: '`Insufficient cpu` from the scheduler, or a Pod that the kubelet refused as OutOfcpu.',
  fix: "Lower the Pod's CPU request, or add room: a larger Node, or fewer Pods at once.",
  avoid: ['Changing its limit: the scheduler counts requests, not limits or use.'],
};

export const noMemory: CauseKind = {
  code: 'schedule/memory',
  meaning: 'No Node has as much unreserved memory as the Pod requests.',
  evidence: '`Insufficient memory` from the scheduler, or a Pod that the kubelet refused as OutOfmemory.',
  fix: "Lower the Pod's memory request, or add room: a larger Node, or fewer Pods at once.",
  avoid: ['Changing its limit: the scheduler counts requests, not limits or use.'],
};

export const noResource: CauseKind = {
  code: 'schedule/resource',
  meaning: 'No Node has enough of another resource that the Pod requests, such as a GPU or ephemeral storage.',
  evidence: '`Insufficient <resource>` from the scheduler.',
  fix: 'Add a Node with that resource, and check that its device plugin advertises it.',
  avoid: [NOT_BY_WAITING],
};

export const tooManyPods: CauseKind = {
  code: 'schedule/too-many-pods',
  meaning: 'Every Node that the Pod could use already runs as many Pods as it allows.',
  evidence: '`Too many pods` from the scheduler.',
  fix: "Raise the kubelet's maxPods, add a Node, or delete Pods that earlier tests left.",
  avoid: ['Lowering requests: the limit is a count of Pods.'],
};

export const nodeSelector: CauseKind = {
  code: 'schedule/node-selector',
  restsOnAbsence: true,
  meaning: "No usable Node has the labels of the Pod's nodeSelector.",
  evidence: "The Pod's nodeSelector, against the labels of every Node.",
  fix: 'Correct the nodeSelector, or label a Node to match.',
  avoid: [NOT_BY_WAITING],
};

export const nodeAffinity: CauseKind = {
  code: 'schedule/node-affinity',
  restsOnAbsence: true,
  meaning: 'No usable Node meets the required node affinity of the Pod, or of its volume.',
  evidence: 'The required node affinity, against the labels of every Node.',
  fix: 'Correct the affinity, make it preferred, or label a Node to match.',
  avoid: [NOT_BY_WAITING],
};

export const podAffinity: CauseKind = {
  code: 'schedule/pod-affinity',
  meaning: 'A rule about other Pods leaves no Node: affinity, anti-affinity or topology spread.',
  evidence: "`didn't match pod anti-affinity rules`, or its like, from the scheduler.",
  fix: 'Make the rule preferred, run fewer replicas, or add Nodes.',
  avoid: [NOT_BY_WAITING],
};

export const untoleratedTaint: CauseKind = {
  code: 'schedule/taint',
  restsOnAbsence: true,
  meaning: 'Every Node that the Pod could use has a taint that it does not tolerate.',
  evidence: "The Nodes' taints, against the Pod's tolerations.",
  fix: 'Remove the taint, or tolerate it if the Pod belongs on those Nodes.',
  avoid: ['Tolerating every taint: the Pod would also land on broken Nodes.'],
};

export const cordoned: CauseKind = {
  code: 'schedule/cordoned',
  restsOnAbsence: true,
  meaning: 'The Nodes that the Pod could use are cordoned.',
  evidence: '`spec.unschedulable` on those Nodes, or `node(s) were unschedulable` from the scheduler.',
  fix: 'Uncordon the Node, and make whatever cordoned it undo that when it ends.',
  avoid: ['A toleration for the unschedulable taint: it defeats drains.'],
};

export const gated: CauseKind = {
  code: 'schedule/gated',
  meaning: 'The Pod has a scheduling gate that nothing has removed.',
  evidence: '`spec.schedulingGates` on the Pod.',
  fix: 'Find why the controller that owns the gate has not admitted the Pod.',
  avoid: ['Adding Nodes: the scheduler does not look at a gated Pod.'],
};

export const schedulerDown: CauseKind = {
  code: 'control-plane/scheduler-down',
  meaning: 'No scheduler is looking at the Pod.',
  evidence:
    "A Pod with no Node and no word from a scheduler, and the state of the scheduler's unit, Pod, Lease or condition on its Machine.",
  fix: 'Start the scheduler, and find in its log why it stopped.',
  avoid: ['Adding Nodes or lowering requests: nothing has tried to place the Pod.'],
};
