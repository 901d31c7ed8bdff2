apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-02T10:58:45Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-80773j
  name: md-scale-80773j-md-0
  namespace: md-scale-w7n05t
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: md-scale-80773j
    uid: 63a6eb17-6a8c-499e-bf2d-c71ff930b99b
  resourceVersion: "973"
  uid: 7d046628-4a89-44f2-9fcc-7457c0f896bb
spec:
  clusterName: md-scale-80773j
  replicas: 3
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: md-scale-80773j
      cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: md-scale-80773j
        cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: md-scale-80773j-md-0
      clusterName: md-scale-80773j
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DevMachineTemplate
        name: md-scale-80773j-md-0
      version: v1.34.3
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:38Z"
    message: 2 available replicas, at least 3 required (spec.strategy.rollout.maxUnavailable
      is 0, spec.replicas is 3)
    observedGeneration: 2
    reason: NotAvailable
    status: "False"
    type: Available
  - lastTransitionTime: "2027-01-02T10:58:48Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T10:58:48Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T10:58:48Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T10:59:42Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T10:59:58Z"
    message: |-
      * Machine md-scale-80773j-md-0-dtmrs-r24v4:
        * NodeHealthy: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4 to exist
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: MachinesReady
  - lastTransitionTime: "2027-01-02T10:58:48Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-02T10:58:46Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T10:58:48Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 2
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:58Z"
        message: Minimum availability requires 3 replicas, current 2 available
        reason: WaitingForAvailableMachines
        severity: Warning
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:58Z"
        message: Minimum availability requires 3 replicas, current 2 available
        reason: WaitingForAvailableMachines
        severity: Warning
        status: "False"
        type: Available
      - lastTransitionTime: "2027-01-02T10:59:40Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: MachineSetReady
      readyReplicas: 2
      unavailableReplicas: 1
      updatedReplicas: 3
  observedGeneration: 2
  phase: Running
  readyReplicas: 2
  replicas: 3
  selector: cluster.x-k8s.io/cluster-name=md-scale-80773j,cluster.x-k8s.io/deployment-name=md-scale-80773j-md-0
  upToDateReplicas: 3
