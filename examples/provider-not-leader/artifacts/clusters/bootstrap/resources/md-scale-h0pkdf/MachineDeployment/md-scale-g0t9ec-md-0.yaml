apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-02T11:15:02Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
  name: md-scale-g0t9ec-md-0
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: md-scale-g0t9ec
    uid: 947a0984-d5bf-4d1d-a06c-22e49ffe474d
  resourceVersion: "894"
  uid: af4f770f-746a-423e-9094-448cda3bfd60
spec:
  clusterName: md-scale-g0t9ec
  replicas: 3
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
      cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
        cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: md-scale-g0t9ec-md-0
      clusterName: md-scale-g0t9ec
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DevMachineTemplate
        name: md-scale-g0t9ec-md-0
      version: v1.34.3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:55Z"
    message: 1 available replicas, at least 3 required (spec.strategy.rollout.maxUnavailable
      is 0, spec.replicas is 3)
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:15:58Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T11:15:58Z"
    message: |-
      * Machines md-scale-g0t9ec-md-0-vv9rh-7s9xd, md-scale-g0t9ec-md-0-vv9rh-kw79n:
        * BootstrapConfigReady: KubeadmConfig status.initialization.dataSecretCreated is false
        * InfrastructureReady:
          * VMProvisioned: WaitingForBootstrapData
          * NodeProvisioned: WaitingForVMProvisioned
        * NodeHealthy: Waiting for DevMachine to report spec.providerID
    observedGeneration: 2
    reason: NotReady
    status: "False"
    type: MachinesReady
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:15:03Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:55Z"
        message: Minimum availability requires 3 replicas, current 1 available
        reason: WaitingForAvailableMachines
        severity: Warning
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:55Z"
        message: Minimum availability requires 3 replicas, current 1 available
        reason: WaitingForAvailableMachines
        severity: Warning
        status: "False"
        type: Available
      - lastTransitionTime: "2027-01-02T11:15:57Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: MachineSetReady
      readyReplicas: 1
      unavailableReplicas: 2
      updatedReplicas: 3
  observedGeneration: 2
  phase: Running
  readyReplicas: 1
  replicas: 3
  selector: cluster.x-k8s.io/cluster-name=md-scale-g0t9ec,cluster.x-k8s.io/deployment-name=md-scale-g0t9ec-md-0
  upToDateReplicas: 3
