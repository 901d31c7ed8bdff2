apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-02T10:59:39Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-80773j
    cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
    cluster.x-k8s.io/set-name: md-scale-80773j-md-0-dtmrs
    machine-template-hash: 1712378195-dtmrs
  name: md-scale-80773j-md-0-dtmrs-r24v4
  namespace: md-scale-w7n05t
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineSet
    name: md-scale-80773j-md-0-dtmrs
    uid: 67ee8a68-1017-4fcd-bf51-c236c2ff25e6
  resourceVersion: "966"
  uid: 219e1e7d-6fb9-460d-8e37-3bb6ae1e2df6
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: md-scale-80773j-md-0-dtmrs-r24v4
    dataSecretName: md-scale-80773j-md-0-dtmrs-r24v4
  clusterName: md-scale-80773j
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: md-scale-80773j-md-0-dtmrs-r24v4
  providerID: in-memory://md-scale-80773j-md-0-dtmrs-r24v4
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 3
    reason: NotReady
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T10:59:57Z"
    message: '* NodeHealthy: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4
      to exist'
    observedGeneration: 3
    reason: ReadyUnknown
    status: Unknown
    type: Ready
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T10:59:42Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T10:59:55Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4
      to exist
    observedGeneration: 3
    reason: InspectionFailed
    status: Unknown
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4
      to exist
    observedGeneration: 3
    reason: InspectionFailed
    status: Unknown
    type: NodeReady
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T10:59:39Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:43Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:46Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T10:59:57Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T10:59:56Z"
        message: Waiting for a node with matching ProviderID to exist
        reason: NodeProvisioning
        severity: Warning
        status: "False"
        type: NodeHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T10:59:57Z"
  observedGeneration: 3
  phase: Provisioned
