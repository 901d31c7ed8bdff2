apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    topology.internal.cluster.x-k8s.io/upgrade-step: ""
  creationTimestamp: "2027-01-02T11:03:24Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-gxl4c9
    topology.cluster.x-k8s.io/owned: ""
  name: quick-start-gxl4c9
  namespace: quick-start-7cc9al
  resourceVersion: "988"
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
  - lastTransitionTime: "2027-01-02T11:05:05Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:04:37Z"
    message: ""
    observedGeneration: 3
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-02T11:03:32Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:04:47Z"
    message: ""
    observedGeneration: 3
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-02T11:04:50Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-02T11:05:05Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-02T11:03:30Z"
    message: ""
    observedGeneration: 3
    reason: ReconcileSucceeded
    status: "True"
    type: TopologyReconciled
  - lastTransitionTime: "2027-01-02T11:03:35Z"
    message: ""
    observedGeneration: 3
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 3
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:03:35Z"
    message: ""
    observedGeneration: 3
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:04:21Z"
    message: ""
    observedGeneration: 3
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T11:04:52Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-02T11:05:03Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:03:29Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:03:26Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:03:27Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    upToDateReplicas: 1
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:04:47Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:04:47Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-02T11:04:47Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-02T11:03:32Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:03:30Z"
        status: "True"
        type: TopologyReconciled
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 3
  phase: Provisioned
  workers:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    upToDateReplicas: 1
