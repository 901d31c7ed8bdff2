apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachine
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: k8s-upgrade-c83g22-2pwxz
  creationTimestamp: "2027-01-02T11:13:15Z"
  finalizers:
  - dockermachine.infrastructure.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: k8s-upgrade-c83g22-tx2q9
    topology.cluster.x-k8s.io/owned: ""
  name: k8s-upgrade-c83g22-tx2q9-mljv8
  namespace: k8s-upgrade-08pw1m
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: k8s-upgrade-c83g22-tx2q9-mljv8
    uid: f24401de-75a4-446e-b7fd-1a25b454f020
  resourceVersion: "1550"
  uid: f7f06bab-e85e-4b6a-a5f0-c1132c375500
spec:
  backend:
    inMemory:
      apiServer:
        provisioning:
          startupDuration: 2s
          startupJitter: "0.2"
      etcd:
        provisioning:
          startupDuration: 2s
          startupJitter: "0.2"
      node:
        provisioning:
          startupDuration: 2s
          startupJitter: "0.2"
      vm:
        provisioning:
          startupDuration: 6s
          startupJitter: "0.2"
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-mljv8
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:13:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:13:35Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: APIServerProvisioned
  - lastTransitionTime: "2027-01-02T11:13:34Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: EtcdProvisioned
  - lastTransitionTime: "2027-01-02T11:13:32Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: NodeProvisioned
  - lastTransitionTime: "2027-01-02T11:13:30Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: VMProvisioned
  - lastTransitionTime: "2027-01-02T11:13:20Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:13:35Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:13:35Z"
        status: "True"
        type: APIServerProvisioned
      - lastTransitionTime: "2027-01-02T11:13:35Z"
        status: "True"
        type: EtcdProvisioned
      - lastTransitionTime: "2027-01-02T11:13:32Z"
        status: "True"
        type: NodeProvisioned
      - lastTransitionTime: "2027-01-02T11:13:30Z"
        status: "True"
        type: VMProvisioned
  initialization:
    provisioned: true
