apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations:
    cluster.x-k8s.io/disable-machine-create: "false"
    machinedeployment.clusters.x-k8s.io/desired-replicas: "3"
    machinedeployment.clusters.x-k8s.io/max-replicas: "4"
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-02T10:58:47Z"
  finalizers:
  - cluster.x-k8s.io/machineset
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-80773j
    cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
    machine-template-hash: 1712378195-dtmrs
  name: md-scale-80773j-md-0-dtmrs
  namespace: md-scale-w7n05t
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineDeployment
    name: md-scale-80773j-md-0
    uid: 7d046628-4a89-44f2-9fcc-7457c0f896bb
  resourceVersion: "968"
  uid: 67ee8a68-1017-4fcd-bf51-c236c2ff25e6
spec:
  clusterName: md-scale-80773j
  replicas: 3
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: md-scale-80773j
      cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
      machine-template-hash: 1712378195-dtmrs
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: md-scale-80773j
        cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
        machine-template-hash: 1712378195-dtmrs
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
  - lastTransitionTime: "2027-01-02T10:58:50Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T10:58:50Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T10:59:57Z"
    message: |-
      * Machine md-scale-80773j-md-0-dtmrs-r24v4:
        * NodeHealthy: Waiting for a Node with spec.providerID in-memory://md-scale-80773j-md-0-dtmrs-r24v4 to exist
    observedGeneration: 2
    reason: ReadyUnknown
    status: Unknown
    type: MachinesReady
  - lastTransitionTime: "2027-01-02T10:58:50Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-02T10:58:49Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T10:58:50Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 2
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:40Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:08Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-02T10:59:46Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-02T10:59:40Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: Resized
      fullyLabeledReplicas: 3
      readyReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 3
  selector: cluster.x-k8s.io/cluster-name=md-scale-80773j,cluster.x-k8s.io/deployment-name=md-scale-80773j-md-0,machine-template-hash=1712378195-dtmrs
  upToDateReplicas: 3
