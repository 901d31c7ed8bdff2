apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T10:58:43Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: md-scale-80773j
  namespace: md-scale-w7n05t
  resourceVersion: "977"
  uid: 63a6eb17-6a8c-499e-bf2d-c71ff930b99b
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
    name: md-scale-80773j-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevCluster
    name: md-scale-80773j
status:
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:38Z"
    message: |-
      * WorkersAvailable:
        * MachineDeployment md-scale-80773j-md-0: 2 available replicas, at least 3 required (spec.strategy.rollout.maxUnavailable is 0, spec.replicas is 3)
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T10:59:20Z"
    message: ""
    observedGeneration: 2
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-02T10:58:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T10:59:21Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-02T10:59:22Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-02T10:59:38Z"
    message: '* MachineDeployment md-scale-80773j-md-0: 2 available replicas, at least
      3 required (spec.strategy.rollout.maxUnavailable is 0, spec.replicas is 3)'
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-02T10:58:49Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T10:58:46Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T10:58:49Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T10:59:44Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T10:59:23Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-02T10:59:57Z"
    message: |-
      * Machine md-scale-80773j-md-0-dtmrs-r24v4:
        * NodeHealthy: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4 to exist
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-02T10:58:46Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-02T10:58:46Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-02T10:58:44Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T10:58:46Z"
    message: ""
    observedGeneration: 2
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
      - lastTransitionTime: "2027-01-02T10:59:21Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:21Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-02T10:59:21Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-02T10:58:49Z"
        status: "True"
        type: InfrastructureReady
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 2
  phase: Provisioned
  workers:
    availableReplicas: 2
    desiredReplicas: 3
    readyReplicas: 2
    replicas: 3
    upToDateReplicas: 3
