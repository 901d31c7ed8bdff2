apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    topology.internal.cluster.x-k8s.io/upgrade-step: ""
  creationTimestamp: "2027-01-02T11:03:24Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2027-01-02T11:05:21Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 4
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-gxl4c9
    topology.cluster.x-k8s.io/owned: ""
  name: quick-start-gxl4c9
  namespace: quick-start-7cc9al
  resourceVersion: "1207"
  uid: 02b95e35-90fd-445f-83e8-7f549efec990
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 192.168.0.0/16
    serviceDomain: cluster.local
    services:
      cidrBlocks:
      - 10.128.0.0/12
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 20000
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: quick-start-gxl4c9-wgpn6
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevCluster
    name: quick-start-gxl4c9-8rtgh
  topology:
    classRef:
      name: in-memory
      namespace: quick-start-7cc9al
    controlPlane:
      replicas: 1
    version: v1.34.3
    workers:
      machineDeployments:
      - class: default-worker
        name: md-0
        replicas: 1
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:05:22Z"
    message: |-
      * Deleting: Waiting for DevCluster to be deleted
      * RemoteConnectionProbe: Remote connection probe failed, probe last succeeded at 2027-01-02T11:05:28Z
    observedGeneration: 4
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T11:06:19Z"
    message: Remote connection probe failed, probe last succeeded at 2027-01-02T11:05:28Z
    observedGeneration: 4
    reason: ProbeFailed
    status: "False"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-02T11:03:32Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:04:47Z"
    message: ""
    observedGeneration: 3
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-02T11:05:31Z"
    message: KubeadmControlPlane has been deleted
    observedGeneration: 4
    reason: ObjectDeleted
    status: "False"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-02T11:05:29Z"
    message: ""
    observedGeneration: 4
    reason: NoWorkers
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-02T11:05:22Z"
    message: Cluster is deleting
    observedGeneration: 4
    reason: Deleting
    status: "False"
    type: TopologyReconciled
  - lastTransitionTime: "2027-01-02T11:03:35Z"
    message: ""
    observedGeneration: 4
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 4
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:05:35Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:04:21Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T11:05:35Z"
    message: ""
    observedGeneration: 4
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-02T11:05:28Z"
    message: ""
    observedGeneration: 4
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 4
    reason: NoReplicas
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 4
    reason: NoReplicas
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:03:26Z"
    message: ""
    observedGeneration: 4
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:05:22Z"
    message: Waiting for DevCluster to be deleted
    observedGeneration: 4
    reason: WaitingForInfrastructureDeletion
    status: "True"
    type: Deleting
  controlPlane: {}
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:05:36Z"
        reason: Deleted
        severity: Info
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:04:47Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-02T11:05:36Z"
        reason: Deleted
        severity: Info
        status: "False"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-02T11:05:22Z"
        reason: Deleting
        severity: Info
        status: "False"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:05:22Z"
        message: Cluster is deleting
        reason: Deleting
        severity: Info
        status: "False"
        type: TopologyReconciled
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 4
  phase: Deleting
  workers: {}
