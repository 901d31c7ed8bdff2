apiVersion: v1
kind: Node
metadata:
  annotations:
    cluster.x-k8s.io/annotations-from-machine: ""
    cluster.x-k8s.io/cluster-name: k8s-upgrade-c83g22
    cluster.x-k8s.io/cluster-namespace: k8s-upgrade-08pw1m
    cluster.x-k8s.io/labels-from-machine: ""
    cluster.x-k8s.io/machine: k8s-upgrade-c83g22-tx2q9-mljv8
    cluster.x-k8s.io/owner-kind: KubeadmControlPlane
    cluster.x-k8s.io/owner-name: k8s-upgrade-c83g22-tx2q9
    cluster.x-k8s.io/taints-from-machine: ""
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:18:29Z"
    node.alpha.kubernetes.io/ttl: "0"
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2027-01-02T11:13:43Z"
  generation: 7
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: k8s-upgrade-c83g22-tx2q9-mljv8
    kubernetes.io/os: linux
    node-role.kubernetes.io/control-plane: ""
  name: k8s-upgrade-c83g22-tx2q9-mljv8
  resourceVersion: "109"
  uid: 33e40fdb-08d6-4bed-a29e-3eab7ad69002
spec:
  providerID: in-memory://k8s-upgrade-c83g22-tx2q9-mljv8
  taints:
  - effect: NoSchedule
    key: node-role.kubernetes.io/control-plane
status:
  addresses:
  - address: 172.18.0.2
    type: InternalIP
  - address: k8s-upgrade-c83g22-tx2q9-mljv8
    type: Hostname
  allocatable:
    cpu: "2"
    ephemeral-storage: 264212084Ki
    hugepages-1Gi: "0"
    hugepages-2Mi: "0"
    memory: 24681188Ki
    pods: "110"
  capacity:
    cpu: "2"
    ephemeral-storage: 264212084Ki
    hugepages-1Gi: "0"
    hugepages-2Mi: "0"
    memory: 24681188Ki
    pods: "110"
  conditions:
  - lastHeartbeatTime: "2027-01-02T11:18:29Z"
    lastTransitionTime: "2027-01-02T11:13:41Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2027-01-02T11:18:29Z"
    lastTransitionTime: "2027-01-02T11:13:41Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2027-01-02T11:18:29Z"
    lastTransitionTime: "2027-01-02T11:13:41Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  - lastHeartbeatTime: "2027-01-02T11:18:29Z"
    lastTransitionTime: "2027-01-02T11:18:29Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 10250
  images:
  - names:
    - registry.k8s.io/kube-proxy@sha256:dbb3d885d7392d485b876bb197744648230c92bf959d143cfc5be7aea3b430ca
    - registry.k8s.io/kube-proxy:v1.34.3
    sizeBytes: 2130607
  - names:
    - registry.k8s.io/pause@sha256:780be724c24a1724747bf8d3c45fb1b4cfcc7a9d9682e7ac6d8a5ed06c51c3ac
    - registry.k8s.io/pause:3.10.1
    sizeBytes: 2130601
  nodeInfo:
    architecture: amd64
    bootID: 0906bb40-92d0-4367-a00e-82ee92621587
    containerRuntimeVersion: containerd://1.6.20
    kernelVersion: 7.3.0-fc-v793
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: d7177a12aa85a4e0378256a4d20e6fa4
    operatingSystem: linux
    osImage: Debian GNU/Linux 12 (bookworm)
    systemUUID: d7177a12aa85a4e0378256a4d20e6fa4
