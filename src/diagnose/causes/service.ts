import type { CauseKind } from '../rule.ts';

const PODS_ARE_FINE = 'Restarting the Pods: they are healthy, and traffic does not reach them.';

export const serviceSelector: CauseKind = {
  code: 'service/selector',
  meaning: "The Service's selector matches no Pod.",
  evidence: "The selector, against the labels of the namespace's Pods and Pod templates.",
  fix: "Make the selector match the Pods' labels.",
  avoid: [PODS_ARE_FINE],
};

export const targetPort: CauseKind = {
  code: 'service/target-port',
  meaning: 'The Service sends traffic to a port that its Pods do not serve.',
  evidence: 'A targetPort that no container of its Pods declares, probes or is told to listen on.',
  fix: 'Set targetPort to the port that the container listens on.',
  avoid: [PODS_ARE_FINE],
};

export const serviceProtocol: CauseKind = {
  code: 'service/protocol',
  meaning: 'The Service forwards another protocol than its Pods serve on that port.',
  evidence: "The Service port's protocol, against the container port's.",
  fix: "Give the Service port the container port's protocol.",
  avoid: [PODS_ARE_FINE],
};

export const unknownAddress: CauseKind = {
  code: 'service/unknown-address',
  restsOnAbsence: true,
  meaning: 'A Pod is set up to call a Service name or port that does not exist.',
  evidence: 'An address in its environment or arguments that no Service has, or a failed lookup in its log.',
  fix: 'Correct the address, or create that Service.',
  avoid: ['Restarting cluster DNS: it is right that the name is unknown.'],
};

export const dnsBroken: CauseKind = {
  code: 'service/dns',
  meaning: 'A Pod cannot resolve names that do exist.',
  evidence: 'Failed lookups in its log, with its dnsPolicy and dnsConfig or the state of cluster DNS.',
  fix: "Give the Pod the cluster's DNS (dnsPolicy ClusterFirst), and check that this is up.",
  avoid: ['Writing IP addresses in place of names.'],
};

export const kubeProxyDown: CauseKind = {
  code: 'node/kube-proxy-down',
  meaning: 'kube-proxy is not running on a Node, so Service addresses there go stale.',
  evidence: "The state of kube-proxy's unit on that Node.",
  fix: 'Start kube-proxy on that Node, and find in its log why it stopped.',
  avoid: ["Trusting the Node's Ready condition: it does not cover kube-proxy."],
};
