apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  annotations:
    pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""
  creationTimestamp: "2027-01-02T11:13:16Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: k8s-upgrade-c83g22-tx2q9
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22-tx2q9-mljv8
  namespace: k8s-upgrade-08pw1m
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: KubeadmControlPlane
    name: k8s-upgrade-c83g22-tx2q9
    uid: 8a207147-00c4-4450-9a77-ac4ed3be7d17
  resourceVersion: "2394"
  uid: f24401de-75a4-446e-b7fd-1a25b454f020
spec:
  bootstrap:
    configRef:
      apiGroup: bootstrap.cluster.x-k8s.io
      kind: KubeadmConfig
      name: k8s-upgrade-c83g22-tx2q9-mljv8
    dataSecretName: k8s-upgrade-c83g22-tx2q9-mljv8
  clusterName: k8s-upgrade-c83g22
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: DevMachine
    name: k8s-upgrade-c83g22-tx2q9-mljv8
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-mljv8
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
  - lastTransitionTime: "2027-01-02T11:18:29Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:18:29Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:13:18Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-02T11:13:20Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-02T11:13:35Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-02T11:18:29Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-02T11:18:29Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Set
    status: "True"
    type: NodeKubeadmLabelsAndTaintsSet
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: EtcdPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Healthy
    status: "True"
    type: EtcdMemberHealthy
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: ControllerManagerPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:51Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: SchedulerPodHealthy
  - lastTransitionTime: "2027-01-02T11:13:19Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-02T11:13:17Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:13:19Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:13:22Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:13:51Z"
        status: "True"
        type: APIServerPodHealthy
      - lastTransitionTime: "2027-01-02T11:13:23Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-02T11:13:51Z"
        status: "True"
        type: ControllerManagerPodHealthy
      - lastTransitionTime: "2027-01-02T11:13:51Z"
        status: "True"
        type: EtcdMemberHealthy
      - lastTransitionTime: "2027-01-02T11:13:51Z"
        status: "True"
        type: EtcdPodHealthy
      - lastTransitionTime: "2027-01-02T11:13:36Z"
        reason: Ready
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-02T11:18:29Z"
        status: "True"
        type: NodeHealthy
      - lastTransitionTime: "2027-01-02T11:13:51Z"
        status: "True"
        type: SchedulerPodHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-02T11:13:45Z"
  nodeInfo:
    architecture: amd64
    bootID: 0906bb40-92d0-4367-a00e-82ee92621587
    containerRuntimeVersion: containerd://1.6.20
    kernelVersion: 7.3.0-fc-v793
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: d7177a12aa85a4e0378256a4d20e6fa4
    operatingSystem: linux
    osImage: Debian GNU/Linux 12 (bookworm)
    systemUUID: d7177a12aa85a4e0378256a4d20e6fa4
  nodeRef:
    name: k8s-upgrade-c83g22-tx2q9-mljv8
  observedGeneration: 3
  phase: Running
