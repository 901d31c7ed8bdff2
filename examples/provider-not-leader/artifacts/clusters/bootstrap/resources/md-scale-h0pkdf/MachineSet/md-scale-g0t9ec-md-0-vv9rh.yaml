apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations:
    cluster.x-k8s.io/disable-machine-create: "false"
    machinedeployment.clusters.x-k8s.io/desired-replicas: "3"
    machinedeployment.clusters.x-k8s.io/max-replicas: "4"
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-02T11:15:05Z"
  finalizers:
  - cluster.x-k8s.io/machineset
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachineDeployment
    name: md-scale-g0t9ec-md-0
    uid: af4f770f-746a-423e-9094-448cda3bfd60
  resourceVersion: "893"
  uid: 03400172-a3e2-4138-8056-ccbe83084221
spec:
  clusterName: md-scale-g0t9ec
  replicas: 3
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
      cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
      machine-template-hash: 706219150-vv9rh
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
        cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
        machine-template-hash: 706219150-vv9rh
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
  - lastTransitionTime: "2027-01-02T11:15:07Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:15:07Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:15:57Z"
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
  - lastTransitionTime: "2027-01-02T11:15:07Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:15:06Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:15:07Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:56Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:25Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-02T11:16:01Z"
        message: 1 of 3 completed
        reason: WaitingForDataSecret @ Machine/md-scale-g0t9ec-md-0-vv9rh-7s9xd
        severity: Info
        status: "False"
        type: MachinesReady
      - lastTransitionTime: "2027-01-02T11:15:56Z"
        message: Scaling up MachineSet to 3 replicas (actual 1)
        reason: ScalingUp
        severity: Warning
        status: "False"
        type: Resized
      fullyLabeledReplicas: 3
      readyReplicas: 1
  observedGeneration: 2
  readyReplicas: 1
  replicas: 3
  selector: cluster.x-k8s.io/cluster-name=md-scale-g0t9ec,cluster.x-k8s.io/deployment-name=md-scale-g0t9ec-md-0,machine-template-hash=706219150-vv9rh
  upToDateReplicas: 3
