apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2027-01-02T11:15:00Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 2
  name: md-scale-g0t9ec
  namespace: md-scale-h0pkdf
  resourceVersion: "892"
  uid: 947a0984-d5bf-4d1d-a06c-22e49ffe474d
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
    name: md-scale-g0t9ec-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevCluster
    name: md-scale-g0t9ec
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:55Z"
    message: |-
      * WorkersAvailable:
        * MachineDeployment md-scale-g0t9ec-md-0: 1 available replicas, at least 3 required (spec.strategy.rollout.maxUnavailable is 0, spec.replicas is 3)
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T11:15:38Z"
    message: ""
    observedGeneration: 2
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-02T11:15:05Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:15:39Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-02T11:15:48Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-02T11:15:55Z"
    message: '* MachineDeployment md-scale-g0t9ec-md-0: 1 available replicas, at least
      3 required (spec.strategy.rollout.maxUnavailable is 0, spec.replicas is 3)'
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-02T11:15:06Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:15:03Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:15:06Z"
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
  - lastTransitionTime: "2027-01-02T11:15:42Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-02T11:15:57Z"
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
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-02T11:15:03Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:15:03Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:15:01Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:15:03Z"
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
      - lastTransitionTime: "2027-01-02T11:15:39Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:39Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-02T11:15:39Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-02T11:15:05Z"
        status: "True"
        type: InfrastructureReady
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 2
  phase: Provisioned
  workers:
    availableReplicas: 1
    desiredReplicas: 3
    readyReplicas: 1
    replicas: 3
    upToDateReplicas: 3
