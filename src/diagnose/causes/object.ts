import type { CauseKind } from '../rule.ts';

export const missingReference: CauseKind = {
  code: 'config/missing-reference',
  meaning: 'An object refers to another that does not exist.',
  evidence:
    'A reference with no such object in the dump, where that kind was collected or a condition says so; or `no matches for kind`, for want of a CRD.',
  fix: 'Create the object, or correct the name in the reference.',
  avoid: ['A longer timeout: nothing is going to create it.'],
};

export const missingVariable: CauseKind = {
  code: 'config/missing-variable',
  meaning: 'A template or a ClusterClass needs a variable that is not set.',
  evidence: "clusterctl's `value for variables [...] is not set`, or a required topology variable that is missing.",
  fix: "Set the variable in the suite's configuration or environment, or give it a default.",
  avoid: ['Rerunning: it fails the same way each time.'],
};

export const paused: CauseKind = {
  code: 'config/paused',
  meaning: 'The object is paused, so its controller leaves it alone.',
  evidence: '`spec.paused`, the `cluster.x-k8s.io/paused` annotation, or a deferred topology upgrade.',
  fix: 'Unpause it, and find what left it paused, such as an interrupted `clusterctl move`.',
  avoid: ['A longer timeout: nothing happens while it is paused.'],
};

export const finalizer: CauseKind = {
  code: 'deletion/finalizer',
  unlessExplainedBy: 'reconciled',
  restsOnAbsence: true,
  meaning: 'A finalizer stays on an object that is being deleted.',
  evidence: 'The deepest object that has a deletionTimestamp and a finalizer, with no error that says why.',
  fix: 'Find the controller that owns the finalizer, and why it does not finish. Uninstall it only after its objects are gone.',
  avoid: ['A longer timeout.'],
};

export const deletionHook: CauseKind = {
  code: 'deletion/hook',
  meaning: 'A hook that holds a deletion or an upgrade was never released.',
  evidence: 'A pre-drain or pre-terminate annotation on a deleting Machine, or a lifecycle hook that blocks.',
  fix: "Have the hook's owner finish and remove it, or stop adding the hook.",
  avoid: ['A longer timeout: Cluster API waits for a hook for ever.'],
};

export const disruptionBudget: CauseKind = {
  code: 'deletion/disruption-budget',
  meaning: 'A PodDisruptionBudget forbids the eviction that a drain needs.',
  evidence:
    "`cannot evict pod as it would violate the pod's disruption budget` in the Machine's Deleting condition, a controller's log or the test's own error.",
  fix: 'Give the workload enough healthy replicas on other nodes, or loosen the budget.',
  avoid: ['A drain timeout: it kills the Pods that the budget protects.'],
};

export const fieldConflict: CauseKind = {
  code: 'churn/field-conflict',
  meaning: 'Two writers keep setting one field to different values.',
  evidence: 'A field that flips between values under different field managers.',
  fix: 'Give the field one owner: leave it out of what the other applies.',
  avoid: ['Leaving the object out of the check: the writers would go on fighting.'],
};

export const statusWrite: CauseKind = {
  code: 'churn/status-write',
  meaning: 'A controller wrote the status of an object that should have been at rest.',
  evidence: "A new time on the `status` subresource's managedFields entry. It is not evidence of an empty write.",
  fix: 'Find the status field that changed, and have its controller write only on a real change.',
  avoid: ['Leaving the object out of the check, or restarting its controller.'],
};

export const specWrite: CauseKind = {
  code: 'churn/spec-write',
  restsOnAbsence: true,
  meaning: 'The spec or metadata of an object that should have been at rest was changed, or objects were replaced.',
  evidence: 'A changed field outside status, or an object that appeared or vanished during the check.',
  fix: 'Find why that writer changed it, and start the check only once it has finished.',
  avoid: ['Leaving the object out of the check.'],
};
