apiVersion: v1
kind: Pod
metadata:
  annotations:
    etcd.inmemory.infrastructure.cluster.x-k8s.io/cluster-id: "640057112"
    etcd.inmemory.infrastructure.cluster.x-k8s.io/member-id: "1425881961"
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:13:34Z"
  creationTimestamp: "2027-01-02T11:13:34Z"
  generation: 1
  labels:
    component: etcd
    tier: control-plane
  name: etcd-k8s-upgrade-c83g22-tx2q9-mljv8
  namespace: kube-system
  resourceVersion: "76"
spec:
  containers: null
  nodeName: k8s-upgrade-c83g22-tx2q9-mljv8
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  phase: Running
