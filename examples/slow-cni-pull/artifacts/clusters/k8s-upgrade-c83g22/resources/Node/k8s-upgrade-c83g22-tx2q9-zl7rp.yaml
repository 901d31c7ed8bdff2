apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster.x-k8s.io/annotations-from-machine: ""
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/cluster-namespace: k8s-upgrade-08pw1m
    cluster.x-k8s.io/labels-from-machine: ""
    cluster.x-k8s.io/machine: k8s-upgrade-c83g22-tx2q9-zl7rp
    cluster.x-k8s.io/owner-kind: KubeadmControlPlane
    cluster.x-k8s.io/owner-name: k8s-upgrade-c83g22-tx2q9
    cluster.x-k8s.io/taints-from-machine: ""
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:12:29Z"
  creationTimestamp: "2027-01-02T11:12:29Z"
  generation: 2
  labels:
    node-role.kubernetes.io/control-plane: ""
  name: k8s-upgrade-c83g22-tx2q9-zl7rp
  resourceVersion: "43"
spec:
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-zl7rp
  taints:
  - effect: NoSchedule
    key: node-role.kubernetes.io/control-plane
status:
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T11:12:29Z"
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T11:12:29Z"
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T11:12:29Z"
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T11:12:29Z"
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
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
