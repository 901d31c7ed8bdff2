import type { CauseKind } from '../rule.ts';

export const controllerDown: CauseKind = {
  code: 'controller/down',
  meaning: "The object's controller was not running, or was not the leader.",
  evidence:
    'Its log ends, shows an exit, or shows a start with no leader lease after it, while the object waits untouched.',
  fix: "Find why the controller stopped or could not take its lease: its Pod's last state, and the Lease's holder.",
  avoid: ['Changing the object or its Machine: their conditions are only stale.'],
};

export const controllerForbidden: CauseKind = {
  code: 'controller/forbidden',
  meaning: 'RBAC forbids a request that the controller needs.',
  evidence: 'A repeating `is forbidden: User … cannot …` error.',
  fix: "Grant that verb on that resource to the controller's ServiceAccount.",
  avoid: ['Binding cluster-admin: users would still meet the missing rule.'],
};

export const controllerPanic: CauseKind = {
  code: 'controller/panic',
  meaning: 'The controller panics when it reconciles the object.',
  evidence: '`Observed a panic`, or a Go panic that ends its log.',
  fix: 'Mend the code at the top of the stack trace.',
  avoid: ['Restarting the controller: it panics again on the same object.'],
};

export const controllerError: CauseKind = {
  code: 'controller/error',
  meaning: 'The controller fails on the object again and again, with an error that no other code covers.',
  evidence: 'One reconcile error that repeats until the end of the wait.',
  fix: 'Mend what the error names, in the object or in the controller.',
  avoid: ['A longer timeout: every retry fails the same way.'],
};

export const webhookUnreachable: CauseKind = {
  code: 'webhook/unreachable',
  meaning: 'The API server could not reach an admission or conversion webhook.',
  evidence: '`failed calling webhook`, ending in a refused connection, a timeout or no endpoints.',
  fix: 'After installing or restarting the webhook, wait until a dry-run request through it succeeds.',
  avoid: ["Trusting the Deployment's Available condition, sleeping, or setting failurePolicy to Ignore."],
};

export const webhookCertificate: CauseKind = {
  code: 'webhook/certificate',
  meaning: "The API server does not trust the webhook's certificate.",
  evidence: '`failed calling webhook`, ending in an x509 or TLS error.',
  fix: "Make the configuration's caBundle match the serving certificate, and wait until a dry-run request succeeds.",
  avoid: ['Sleeping, or setting failurePolicy to Ignore.'],
};

export const webhookDenied: CauseKind = {
  code: 'webhook/denied',
  meaning: 'An admission webhook or policy rejected the request.',
  evidence: '`admission webhook … denied the request`.',
  fix: 'Change the object as the webhook asks, or the rule if that is wrong.',
  avoid: ['Retries: the same object gets the same answer.'],
};

export const controlPlaneUnreachable: CauseKind = {
  code: 'control-plane/unreachable',
  unlessExplainedBy: 'reconciled',
  meaning: "The cluster's API server could not be reached.",
  evidence: 'A failed RemoteConnectionProbe, or requests to the API server that are refused or time out.',
  fix: "Check the API server's Pod and the load balancer in front of it at that time.",
  avoid: ['Changing the objects whose conditions turned Unknown: they only lost sight of the cluster.'],
};

export const etcdSlow: CauseKind = {
  code: 'control-plane/etcd-slow',
  meaning: 'etcd was too slow to serve the API server.',
  evidence: '`etcdserver: request timed out` or `leader changed`, with slow disk syncs in the log of etcd.',
  fix: 'Put etcd on a faster disk or tmpfs, or run fewer clusters on the host.',
  avoid: ['Raising every timeout.'],
};
