apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: in-memory-control-plane
  creationTimestamp: "2027-01-02T11:10:43Z"
  finalizers:
  - kubeadm.controlplane.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22-tx2q9
  namespace: k8s-upgrade-08pw1m
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Cluster
    name: k8s-upgrade-c83g22
    uid: 7b6827fb-fecc-4884-a4b1-b9515d14f385
  resourceVersion: "2398"
  uid: 8a207147-00c4-4450-9a77-ac4ed3be7d17
spec:
  machineTemplate:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
        topology.cluster.x-k8s.io/owned: ""
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DevMachineTemplate
        name: k8s-upgrade-c83g22-2pwxz
  replicas: 3
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
      type: RollingUpdate
  version: v1.34.3
status:
  availableReplicas: 3
  conditions:
  - lastTransitionTime: "2027-01-02T11:11:32Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-02T11:10:54Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-02T11:11:26Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: Initialized
  - lastTransitionTime: "2027-01-02T11:14:12Z"
    message: ""
    observedGeneration: 2
    reason: Healthy
    status: "True"
    type: EtcdClusterHealthy
  - lastTransitionTime: "2027-01-02T11:14:12Z"
    message: ""
    observedGeneration: 2
    reason: Healthy
    status: "True"
    type: ControlPlaneComponentsHealthy
  - lastTransitionTime: "2027-01-02T11:14:15Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-02T11:10:48Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-02T11:14:15Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-02T11:11:52Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-02T11:18:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-02T11:14:15Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-02T11:10:46Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-02T11:10:48Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:18:30Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:11:26Z"
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-02T11:10:54Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-02T11:14:15Z"
        status: "True"
        type: ControlPlaneComponentsHealthy
      - lastTransitionTime: "2027-01-02T11:14:15Z"
        status: "True"
        type: EtcdClusterHealthy
      - lastTransitionTime: "2027-01-02T11:11:52Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-02T11:14:15Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-02T11:14:15Z"
        status: "True"
        type: MachinesSpecUpToDate
      - lastTransitionTime: "2027-01-02T11:18:30Z"
        status: "True"
        type: Resized
      readyReplicas: 3
      unavailableReplicas: 0
      updatedReplicas: 3
  initialization:
    controlPlaneInitialized: true
  observedGeneration: 2
  readyReplicas: 3
  replicas: 3
  selector: cluster.x-k8s.io/cluster-name=k8s-upgrade-c83g22,cluster.x-k8s.io/control-plane
  upToDateReplicas: 3
  version: v1.34.3
