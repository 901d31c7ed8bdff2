apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: "2027-01-02T11:15:56Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    cluster.x-k8s.io/set-name: md-scale-g0t9ec-md-0-vv9rh
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh-kw79n
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineSet
    name: md-scale-g0t9ec-md-0-vv9rh
    uid: 03400172-a3e2-4138-8056-ccbe83084221
  resourceVersion: "883"
  uid: 5b46c2e7-71b0-4c2c-8e09-4964a59211d9
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: md-scale-g0t9ec-md-0-vv9rh-kw79n
  clusterName: md-scale-g0t9ec
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: md-scale-g0t9ec-md-0-vv9rh-kw79n
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: ""
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: |-
      * BootstrapConfigReady: KubeadmConfig status.initialization.dataSecretCreated is false
      * InfrastructureReady:
        * VMProvisioned: WaitingForBootstrapData
        * NodeProvisioned: WaitingForVMProvisioned
      * NodeHealthy: Waiting for DevMachine to report spec.providerID
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: ""
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: KubeadmConfig status.initialization.dataSecretCreated is false
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: |-
      * VMProvisioned: WaitingForBootstrapData
      * NodeProvisioned: WaitingForVMProvisioned
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: Waiting for DevMachine to report spec.providerID
    observedGeneration: 1
    reason: InspectionFailed
    status: Unknown
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: Waiting for DevMachine to report spec.providerID
    observedGeneration: 1
    reason: InspectionFailed
    status: Unknown
    type: NodeReady
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: ""
    observedGeneration: 1
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T11:15:56Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:15:57Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:59Z"
        message: 0 of 2 completed
        reason: WaitingForDataSecret
        severity: Info
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:57Z"
        reason: WaitingForDataSecret
        severity: Info
        status: "False"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T11:15:59Z"
        message: |-
          * VMProvisioned: WaitingForBootstrapData
          * NodeProvisioned: WaitingForVMProvisioned
        reason: NotReady
        status: "False"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:15:57Z"
        reason: WaitingForNodeRef
        severity: Info
        status: "False"
        type: NodeHealthy
  lastUpdated: "2027-01-02T11:15:57Z"
  observedGeneration: 1
  phase: Pending
