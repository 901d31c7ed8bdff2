apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachine
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-g0t9ec-md-0
  creationTimestamp: "2027-01-02T11:15:56Z"
  finalizers:
  - dockermachine.infrastructure.cluster.x-k8s.io
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    cluster.x-k8s.io/set-name: md-scale-g0t9ec-md-0-vv9rh
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh-kw79n
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: md-scale-g0t9ec-md-0-vv9rh-kw79n
    uid: 5b46c2e7-71b0-4c2c-8e09-4964a59211d9
  resourceVersion: "882"
  uid: 3fd5f6be-dfa2-4d07-a690-bc0efad5d794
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
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:59Z"
    message: |-
      * VMProvisioned: WaitingForBootstrapData
      * NodeProvisioned: WaitingForVMProvisioned
    observedGeneration: 1
    reason: NotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:15:59Z"
    message: ""
    observedGeneration: 1
    reason: WaitingForVMProvisioned
    status: "False"
    type: NodeProvisioned
  - lastTransitionTime: "2027-01-02T11:15:59Z"
    message: ""
    observedGeneration: 1
    reason: WaitingForBootstrapData
    status: "False"
    type: VMProvisioned
  - lastTransitionTime: "2027-01-02T11:15:58Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:59Z"
        message: 0 of 2 completed
        reason: WaitingForBootstrapData
        severity: Info
        status: "False"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:59Z"
        reason: WaitingForBootstrapData
        severity: Info
        status: "False"
        type: VMProvisioned
