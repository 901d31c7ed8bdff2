apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachine
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-g0t9ec-md-0
  creationTimestamp: "2027-01-02T11:15:24Z"
  finalizers:
  - dockermachine.infrastructure.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    cluster.x-k8s.io/set-name: md-scale-g0t9ec-md-0-vv9rh
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: md-scale-g0t9ec-md-0-vv9rh-s9g6f
    uid: a8df56ea-b58e-4f35-9a37-3ba1e78851b5
  resourceVersion: "807"
  uid: cfa53bc5-0da8-474a-b998-dd2c652177a9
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
  providerID: in-memory://md-scale-g0t9ec-md-0-vv9rh-s9g6f
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:15:50Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: NodeProvisioned
  - lastTransitionTime: "2027-01-02T11:15:48Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: VMProvisioned
  - lastTransitionTime: "2027-01-02T11:15:27Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:50Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:50Z"
        status: "True"
        type: NodeProvisioned
      - lastTransitionTime: "2027-01-02T11:15:48Z"
        status: "True"
        type: VMProvisioned
  initialization:
    provisioned: true
