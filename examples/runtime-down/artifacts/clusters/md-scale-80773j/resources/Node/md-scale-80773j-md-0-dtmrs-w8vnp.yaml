apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster.x-k8s.io/annotations-from-machine: ""
    cluster.x-k8s.io/cluster-name: md-scale-80773j
    cluster.x-k8s.io/cluster-namespace: md-scale-w7n05t
    cluster.x-k8s.io/labels-from-machine: ""
    cluster.x-k8s.io/machine: md-scale-80773j-md-0-dtmrs-w8vnp
    cluster.x-k8s.io/owner-kind: MachineSet
    cluster.x-k8s.io/owner-name: md-scale-80773j-md-0-dtmrs
    cluster.x-k8s.io/taints-from-machine: ""
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T10:59:57Z"
  creationTimestamp: "2027-01-02T10:59:54Z"
  generation: 2
  name: md-scale-80773j-md-0-dtmrs-w8vnp
  resourceVersion: "26"
spec:
  providerID: in-memory://md-scale-80773j-md-0-dtmrs-w8vnp
status:
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T10:59:54Z"
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T10:59:54Z"
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T10:59:54Z"
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: null
    lastTransitionTime: "2027-01-02T10:59:54Z"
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
