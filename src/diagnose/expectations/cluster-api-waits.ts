/** What each wait of Cluster API's test framework really checks. */
export type ClusterApiWait = {
  /** Matches the failure message. Named groups: `namespace`, `name`, `count` and `version`. */
  message?: RegExp;
  /** For a wait with no message of its own: matches the last step, or the helper in the stack. */
  step?: RegExp;
  /** The kind that the message names. */
  names: 'Cluster' | 'MachineDeployment' | 'MachinePool' | 'ControlPlane' | 'Deployment';
  /** The part of the named Cluster that is meant. */
  part?: 'control-plane' | 'kube-proxy' | 'coredns' | 'MachineDeployment' | 'MachineHealthCheck' | 'ClusterResourceSet';
  about: 'ready' | 'joined' | 'upgraded' | 'gone';
  condition?: string;
  replicas?: number;
  /** `{}` stands for the object. */
  checks: string;
};

const REF = '(?<namespace>[a-z0-9-]+)/(?<name>[a-z0-9.-]*[a-z0-9])';
const VERSION = String.raw`(?: to kubernetes version (?<version>v[\w.+-]*\w))?`;
const waitingFor = (what: string): RegExp => new RegExp(`waiting for ${what}`, 'i');

const NODE_REFS =
  'That every Machine of {} has a status.nodeRef. It never lists Nodes: some Machine has not found its Node.';

export const clusterApiWaits = (): ClusterApiWait[] => [
  {
    message: waitingFor(`Cluster ${REF} to provision`),
    names: 'Cluster',
    about: 'ready',
    condition: 'InfrastructureReady',
    checks: 'That {} reaches the phase Provisioned, which needs only its infrastructure.',
  },
  {
    message: /No Control Plane machines came into existence/,
    names: 'Cluster',
    part: 'control-plane',
    about: 'joined',
    replicas: 1,
    checks: 'That one control-plane Machine of {} has a status.nodeRef.',
  },
  {
    message: waitingFor(String.raw`(?<count>\d+) control plane machines to exist`),
    names: 'Cluster',
    part: 'control-plane',
    about: 'joined',
    checks: 'That this many control-plane Machines of {} have a status.nodeRef.',
  },
  {
    message: waitingFor(String.raw`(?<count>\d+) replicas to exist for control-plane ${REF}`),
    names: 'ControlPlane',
    about: 'joined',
    checks: NODE_REFS,
  },
  {
    message: waitingFor(String.raw`(?<count>\d+) nodes to be created for MachineDeployment ${REF}`),
    names: 'MachineDeployment',
    about: 'joined',
    checks: 'That this many Machines in the first MachineSet of {} have a status.nodeRef.',
  },
  {
    message: waitingFor(String.raw`Machine Deployment ${REF} to have (?<count>\d+) replicas`),
    names: 'MachineDeployment',
    about: 'joined',
    checks: NODE_REFS,
  },
  {
    message: waitingFor(`all control-plane machines in Cluster ${REF} to be upgraded${VERSION}`),
    names: 'Cluster',
    part: 'control-plane',
    about: 'upgraded',
    checks:
      'That every control-plane Machine of {} has the new version and a healthy Node. "old Machines remain" is said of an unhealthy new one too.',
  },
  {
    message: waitingFor(`all MachineDeployment ${REF} Machines to be upgraded${VERSION}`),
    names: 'MachineDeployment',
    about: 'upgraded',
    checks: 'That every Machine of {} has the new spec.version.',
  },
  {
    message: waitingFor(String.raw`(?<count>\d+) ready replicas for MachinePool ${REF}`),
    names: 'MachinePool',
    about: 'ready',
    checks: 'That {} counts this many ready replicas.',
  },
  {
    message: waitingFor(`all MachinePool ${REF} instances to be upgraded${VERSION}`),
    names: 'MachinePool',
    about: 'upgraded',
    checks: 'That every Node of {} runs the new version.',
  },
  { message: waitingFor(String.raw`\d+ nodes to exist`), names: 'Cluster', about: 'joined', checks: NODE_REFS },
  {
    message: waitingFor(String.raw`\d+ nodes to be ready`),
    names: 'Cluster',
    about: 'ready',
    checks: 'That the Node of every Machine of {} is Ready.',
  },
  {
    message: new RegExp(`Deployment ${REF} failed to get status.Available`),
    names: 'Deployment',
    about: 'ready',
    checks: 'That {} has the condition Available.',
  },
  {
    message: new RegExp(`Failed to verify Cluster Available condition for ${REF}`),
    names: 'Cluster',
    about: 'ready',
    condition: 'Available',
    checks: 'That the Available condition of {} is True and has no message.',
  },
  {
    message: new RegExp(`Failed to verify Machines Ready condition for Cluster ${REF}`),
    names: 'Cluster',
    about: 'ready',
    checks: 'That the Ready condition of every Machine of {} is True and has no message.',
  },
  {
    message: /waiting for cluster deletion timed out/,
    names: 'Cluster',
    about: 'gone',
    checks: 'That {} is gone, which it is only once all that it owns is gone.',
  },
  {
    message: /Machine count does not match existing nodes count/,
    names: 'Cluster',
    part: 'MachineDeployment',
    about: 'joined',
    checks: NODE_REFS,
  },
  {
    step: /Waiting for the control plane to be ready|WaitForControlPlaneToBeReady/,
    names: 'Cluster',
    part: 'control-plane',
    about: 'ready',
    checks: 'That the control plane of {} counts all its replicas as ready and up to date.',
  },
  {
    step: /Waiting until nodes are ready|WaitForNodesReady/,
    names: 'Cluster',
    about: 'ready',
    checks: 'That every Node of {} is Ready and runs the expected version.',
  },
  {
    step: /Ensuring CoreDNS has the correct image|WaitForDNSUpgrade/,
    names: 'Cluster',
    part: 'coredns',
    about: 'ready',
    checks: 'That CoreDNS in {} has rolled out the new image.',
  },
  {
    step: /Ensuring kube-proxy has the correct image|WaitForKubeProxyUpgrade/,
    names: 'Cluster',
    part: 'kube-proxy',
    about: 'ready',
    checks: 'That kube-proxy in {} has rolled out the new image.',
  },
  {
    step: /Waiting for remediation|unhealthy condition is remediated|WaitForMachineHealthCheckToRemediate/,
    names: 'Cluster',
    part: 'MachineHealthCheck',
    about: 'ready',
    checks: 'That the unhealthy Machine of {} is replaced.',
  },
  {
    step: /ClusterResourceSet|resource has been created in the workload cluster/,
    names: 'Cluster',
    part: 'ClusterResourceSet',
    about: 'ready',
    checks: 'That the ClusterResourceSet has been applied to {}.',
  },
];
