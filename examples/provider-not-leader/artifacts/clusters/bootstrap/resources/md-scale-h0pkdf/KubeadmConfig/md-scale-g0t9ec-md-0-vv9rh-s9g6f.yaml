apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-g0t9ec-md-0
  creationTimestamp: "2027-01-02T11:15:24Z"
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
  resourceVersion: "750"
  uid: d1dfb052-543c-4042-9537-d8efee5b0d4d
spec:
  joinConfiguration:
    discovery:
      bootstrapToken:
        apiServerEndpoint: 127.0.0.1:20000
        caCertHashes:
        - sha256:da43a2efeec360875edf5be0b99aa87d54284202bd3cd69075728f47f354a756
        token: REDACTED
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:15:40Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:15:39Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-02T11:15:40Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: DataSecretAvailable
  - lastTransitionTime: "2027-01-02T11:15:26Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  dataSecretName: md-scale-g0t9ec-md-0-vv9rh-s9g6f
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:15:40Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:15:39Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-02T11:15:40Z"
        status: "True"
        type: DataSecretAvailable
  initialization:
    dataSecretCreated: true
  observedGeneration: 2
