apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  annotations:
    pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""
  creationTimestamp: "2027-01-02T11:12:42Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: k8s-upgrade-c83g22-tx2q9
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22-tx2q9-nr2tm
  namespace: k8s-upgrade-08pw1m
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: KubeadmControlPlane
    name: k8s-upgrade-c83g22-tx2q9
    uid: 8a207147-00c4-4450-9a77-ac4ed3be7d17
  resourceVersion: "1729"
  uid: 9a90847d-2ee1-44e5-97be-2abedc3530af
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: k8s-upgrade-c83g22-tx2q9-nr2tm
    dataSecretName: k8s-upgrade-c83g22-tx2q9-nr2tm
  clusterName: k8s-upgrade-c83g22
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: k8s-upgrade-c83g22-tx2q9-nr2tm
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-nr2tm
  readinessGates:
  - conditionType: NodeKubeadmLabelsAndTaintsSet
  - conditionType: APIServerPodHealthy
  - conditionType: ControllerManagerPodHealthy
  - conditionType: SchedulerPodHealthy
  - conditionType: EtcdPodHealthy
  - conditionType: EtcdMemberHealthy
  version: v1.34.3
status:
  certificatesExpiryDate: "2028-01-02T11:11:10Z"
  conditions:
  - lastTransitionTime: "2027-01-02T11:13:05Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:13:05Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:12:43Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T11:12:46Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T11:13:01Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:12:58Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T11:12:58Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-02T11:12:59Z"
    message: ""
    observedGeneration: 3
    reason: Set
    status: "True"
    type: NodeKubeadmLabelsAndTaintsSet
  - lastTransitionTime: "2027-01-02T11:13:04Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: EtcdPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:05Z"
    message: ""
    observedGeneration: 3
    reason: Healthy
    status: "True"
    type: EtcdMemberHealthy
  - lastTransitionTime: "2027-01-02T11:13:04Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:04Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: ControllerManagerPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:04Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: SchedulerPodHealthy
  - lastTransitionTime: "2027-01-02T11:12:58Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-02T11:12:44Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T11:12:43Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:12:44Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:12:47Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:13:05Z"
        status: "True"
        type: APIServerPodHealthy
      - lastTransitionTime: "2027-01-02T11:12:48Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T11:13:05Z"
        status: "True"
        type: ControllerManagerPodHealthy
      - lastTransitionTime: "2027-01-02T11:13:05Z"
        status: "True"
        type: EtcdMemberHealthy
      - lastTransitionTime: "2027-01-02T11:13:05Z"
        status: "True"
        type: EtcdPodHealthy
      - lastTransitionTime: "2027-01-02T11:12:58Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-02T11:13:02Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:12:58Z"
        status: "True"
        type: NodeHealthy
      - lastTransitionTime: "2027-01-02T11:13:05Z"
        status: "True"
        type: SchedulerPodHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T11:12:58Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: k8s-upgrade-c83g22-tx2q9-nr2tm
  observedGeneration: 3
  phase: Running
