apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  annotations:
    pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""
  creationTimestamp: "2027-01-02T11:12:13Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: k8s-upgrade-c83g22-tx2q9
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22-tx2q9-zl7rp
  namespace: k8s-upgrade-08pw1m
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: KubeadmControlPlane
    name: k8s-upgrade-c83g22-tx2q9
    uid: 8a207147-00c4-4450-9a77-ac4ed3be7d17
  resourceVersion: "1725"
  uid: eb63e185-b414-49df-8dc8-0f6b178d8570
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: k8s-upgrade-c83g22-tx2q9-zl7rp
    dataSecretName: k8s-upgrade-c83g22-tx2q9-zl7rp
  clusterName: k8s-upgrade-c83g22
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: k8s-upgrade-c83g22-tx2q9-zl7rp
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-zl7rp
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
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:12:13Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T11:12:17Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T11:12:32Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:12:29Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T11:12:29Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-02T11:12:29Z"
    message: ""
    observedGeneration: 3
    reason: Set
    status: "True"
    type: NodeKubeadmLabelsAndTaintsSet
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: EtcdPodHealthy
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Healthy
    status: "True"
    type: EtcdMemberHealthy
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: ControllerManagerPodHealthy
  - lastTransitionTime: "2027-01-02T11:12:35Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: SchedulerPodHealthy
  - lastTransitionTime: "2027-01-02T11:12:43Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-02T11:12:15Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T11:12:14Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:12:15Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:12:17Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:12:35Z"
        status: "True"
        type: APIServerPodHealthy
      - lastTransitionTime: "2027-01-02T11:12:19Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T11:12:35Z"
        status: "True"
        type: ControllerManagerPodHealthy
      - lastTransitionTime: "2027-01-02T11:12:35Z"
        status: "True"
        type: EtcdMemberHealthy
      - lastTransitionTime: "2027-01-02T11:12:35Z"
        status: "True"
        type: EtcdPodHealthy
      - lastTransitionTime: "2027-01-02T11:12:43Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-02T11:12:33Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:12:29Z"
        status: "True"
        type: NodeHealthy
      - lastTransitionTime: "2027-01-02T11:12:35Z"
        status: "True"
        type: SchedulerPodHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T11:12:29Z"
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
    name: k8s-upgrade-c83g22-tx2q9-zl7rp
  observedGeneration: 3
  phase: Running
