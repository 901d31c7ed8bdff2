apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevCluster
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: DevClusterTemplate.infrastructure.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: in-memory-cluster
    inmemorycluster.infrastructure.cluster.x-k8s.io/listener: quick-start-7cc9al/quick-start-gxl4c9
  creationTimestamp: "2027-01-02T11:03:26Z"
  finalizers:
  - dockercluster.infrastructure.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: quick-start-gxl4c9
    topology.cluster.x-k8s.io/owned: ""
  name: quick-start-gxl4c9-8rtgh
  namespace: quick-start-7cc9al
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Cluster
    name: quick-start-gxl4c9
    uid: 02b95e35-90fd-445f-83e8-7f549efec990
  resourceVersion: "608"
  uid: 28ff7e6a-5daa-4f4f-9e81-c77185b3bd8e
spec:
  backend:
    inMemory: {}
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 20000
status:
  conditions:
  - lastTransitionTime: "2027-01-02T11:03:30Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
