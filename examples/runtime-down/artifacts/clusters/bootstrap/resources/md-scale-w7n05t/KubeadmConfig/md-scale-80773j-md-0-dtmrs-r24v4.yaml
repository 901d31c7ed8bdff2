apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-80773j-md-0
  creationTimestamp: "2027-01-02T10:59:39Z"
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
  resourceVersion: "903"
  uid: b949a791-f76b-44ab-82aa-6b84a8f5adea
spec:
  joinConfiguration:
    discovery:
      bootstrapToken:
        apiServerEndpoint: 127.0.0.1:20000
        caCertHashes:
        - sha256:0e6a56e36f9cf096e43a0818bac4c5998865b0d33f85700e96e73959adfa0f14
        token: REDACTED
status:
  conditions:
  - lastTransitionTime: "2027-01-02T10:59:42Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T10:59:42Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-02T10:59:42Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: DataSecretAvailable
  - lastTransitionTime: "2027-01-02T10:59:41Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  dataSecretName: md-scale-80773j-md-0-dtmrs-r24v4
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T10:59:42Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T10:59:42Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-02T10:59:42Z"
        status: "True"
        type: DataSecretAvailable
  initialization:
    dataSecretCreated: true
  observedGeneration: 2
