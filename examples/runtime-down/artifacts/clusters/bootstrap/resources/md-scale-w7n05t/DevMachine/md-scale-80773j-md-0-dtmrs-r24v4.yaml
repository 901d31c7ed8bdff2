apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachine
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: DevMachineTemplate.infrastructure.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-80773j-md-0
  creationTimestamp: "2027-01-02T10:59:39Z"
  finalizers:
  - dockermachine.infrastructure.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-80773j
    cluster.x-k8s.io/deployment-name: md-scale-80773j-md-0
    cluster.x-k8s.io/set-name: md-scale-80773j-md-0-dtmrs
    machine-template-hash: 1712378195-dtmrs
  name: md-scale-80773j-md-0-dtmrs-r24v4
  namespace: md-scale-w7n05t
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: md-scale-80773j-md-0-dtmrs-r24v4
    uid: 219e1e7d-6fb9-460d-8e37-3bb6ae1e2df6
  resourceVersion: "953"
  uid: e76322b5-b79d-4c21-b02e-e5e5460726db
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
  providerID: in-memory://md-scale-80773j-md-0-dtmrs-r24v4
status:
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:55Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T10:59:55Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: NodeProvisioned
  - lastTransitionTime: "2027-01-02T10:59:53Z"
    message: ""
    observedGeneration: 2
    reason: Provisioned
    status: "True"
    type: VMProvisioned
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:55Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:55Z"
        status: "True"
        type: NodeProvisioned
      - lastTransitionTime: "2027-01-02T10:59:53Z"
        status: "True"
        type: VMProvisioned
  initialization:
    provisioned: true
