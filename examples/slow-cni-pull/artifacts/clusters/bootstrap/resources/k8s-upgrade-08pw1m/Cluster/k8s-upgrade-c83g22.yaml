apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    topology.internal.cluster.x-k8s.io/upgrade-step: ""
  creationTimestamp: "2027-01-02T11:10:43Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 4
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22
  namespace: k8s-upgrade-08pw1m
  resourceVersion: "2401"
  uid: 7b6827fb-fecc-4884-a4b1-b9515d14f385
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
    name: k8s-upgrade-c83g22-tx2q9
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevCluster
    name: k8s-upgrade-c83g22-5p2zp
  topology:
    classRef:
      name: in-memory
      namespace: k8s-upgrade-08pw1m
    controlPlane:
      replicas: 3
    version: v1.34.3
    workers:
      machineDeployments:
      - class: default-worker
        name: md-0
        replicas: 1
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:11:42Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:11:20Z"
    message: ""
    observedGeneration: 4
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-02T11:10:48Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:11:27Z"
    message: ""
    observedGeneration: 3
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-02T11:11:32Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-02T11:11:42Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 4
    reason: ReconcileSucceeded
    status: "True"
    type: TopologyReconciled
  - lastTransitionTime: "2027-01-02T11:15:02Z"
    message: ""
    observedGeneration: 4
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:10:45Z"
    message: ""
    observedGeneration: 4
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:15:04Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:11:53Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T11:18:30Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-02T11:15:01Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-02T11:14:11Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:15:01Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:10:44Z"
    message: ""
    observedGeneration: 4
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:10:45Z"
    message: ""
    observedGeneration: 4
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane:
    availableReplicas: 3
    desiredReplicas: 3
    readyReplicas: 3
    replicas: 3
    upToDateReplicas: 3
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:11:27Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:11:27Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-02T11:11:27Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-02T11:10:48Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:15:05Z"
        status: "True"
        type: TopologyReconciled
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 4
  phase: Provisioned
  workers:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    upToDateReplicas: 1
