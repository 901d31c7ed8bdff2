apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  annotations:
    machine.cluster.x-k8s.io/certificates-expiry: "2028-01-02T11:11:10Z"
  creationTimestamp: "2027-01-02T11:13:16Z"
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
  resourceVersion: "1739"
  uid: e5cd41a2-9c66-4546-9faa-20d744baa3f6
spec:
  clusterConfiguration:
    featureGates:
      ControlPlaneKubeletLocalMode: true
  joinConfiguration:
    controlPlane: {}
    discovery:
      bootstrapToken:
        apiServerEndpoint: 127.0.0.1:20000
        caCertHashes:
        - sha256:2c9ecbfd19a08e9290b6c559820812144899ee2b1a975b85b8f71489adc8a14f
        token: REDACTED
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:13:20Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T11:13:20Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-02T11:13:20Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: DataSecretAvailable
  - lastTransitionTime: "2027-01-02T11:13:19Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  dataSecretName: k8s-upgrade-c83g22-tx2q9-mljv8
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-02T11:13:20Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-02T11:13:20Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-02T11:13:20Z"
        status: "True"
        type: DataSecretAvailable
  initialization:
    dataSecretCreated: true
  observedGeneration: 2
