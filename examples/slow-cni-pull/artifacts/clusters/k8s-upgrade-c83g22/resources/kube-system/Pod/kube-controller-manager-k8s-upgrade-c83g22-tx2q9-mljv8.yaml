apiVersion: v1
kind: Pod
metadata:
  annotations:
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:13:35Z"
  creationTimestamp: "2027-01-02T11:13:35Z"
  generation: 1
  labels:
    component: kube-controller-manager
    tier: control-plane
  name: kube-controller-manager-k8s-upgrade-c83g22-tx2q9-mljv8
  namespace: kube-system
  resourceVersion: "79"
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
