apiVersion: v1
kind: Pod
metadata:
  annotations:
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:13:34Z"
  creationTimestamp: "2027-01-02T11:13:34Z"
  generation: 1
  labels:
    component: kube-apiserver
    tier: control-plane
  name: kube-apiserver-k8s-upgrade-c83g22-tx2q9-mljv8
  namespace: kube-system
  resourceVersion: "77"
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
