apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-02T11:15:25Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    cluster.x-k8s.io/set-name: md-scale-g0t9ec-md-0-vv9rh
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineSet
    name: md-scale-g0t9ec-md-0-vv9rh
    uid: 03400172-a3e2-4138-8056-ccbe83084221
  resourceVersion: "810"
  uid: a8df56ea-b58e-4f35-9a37-3ba1e78851b5
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
    dataSecretName: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  clusterName: md-scale-g0t9ec
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  providerID: in-memory://md-scale-g0t9ec-md-0-vv9rh-s9g6f
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:51Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:15:51Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:15:26Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T11:15:40Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T11:15:50Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:15:51Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T11:15:50Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-02T11:15:26Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T11:15:25Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:15:26Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:40Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:42Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T11:15:51Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:15:51Z"
        status: "True"
        type: NodeHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T11:15:51Z"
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
    name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  observedGeneration: 3
  phase: Running
