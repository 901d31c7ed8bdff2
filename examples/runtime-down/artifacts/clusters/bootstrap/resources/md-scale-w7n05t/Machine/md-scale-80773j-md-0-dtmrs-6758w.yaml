apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-02T10:59:07Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-80773j
    cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
    cluster.x-k8s.io/set-name: md-scale-80773j-md-0-dtmrs
    machine-template-hash: 1712378195-dtmrs
  name: md-scale-80773j-md-0-dtmrs-6758w
  namespace: md-scale-w7n05t
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineSet
    name: md-scale-80773j-md-0-dtmrs
    uid: 67ee8a68-1017-4fcd-bf51-c236c2ff25e6
  resourceVersion: "793"
  uid: e02926d3-b200-462c-855d-7a7253de9103
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: md-scale-80773j-md-0-dtmrs-6758w
    dataSecretName: md-scale-80773j-md-0-dtmrs-6758w
  clusterName: md-scale-80773j
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: md-scale-80773j-md-0-dtmrs-6758w
  providerID: in-memory://md-scale-80773j-md-0-dtmrs-6758w
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:32Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T10:59:32Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T10:59:09Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T10:59:21Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T10:59:32Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T10:59:32Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T10:59:32Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-02T10:59:09Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T10:59:07Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T10:59:09Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:22Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:23Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T10:59:32Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T10:59:32Z"
        status: "True"
        type: NodeHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T10:59:32Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: md-scale-80773j-md-0-dtmrs-6758w
  observedGeneration: 3
  phase: Running
