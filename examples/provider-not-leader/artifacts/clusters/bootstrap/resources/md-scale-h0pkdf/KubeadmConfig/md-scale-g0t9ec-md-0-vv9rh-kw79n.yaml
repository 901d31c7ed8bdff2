apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: md-scale-g0t9ec-md-0
  creationTimestamp: "2027-01-02T11:15:56Z"
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: md-scale-g0t9ec
    cluster.x-k8s.io/deployment-name: md-scale-g0t9ec-md-0
    cluster.x-k8s.io/set-name: md-scale-g0t9ec-md-0-vv9rh
    machine-template-hash: 706219150-vv9rh
  name: md-scale-g0t9ec-md-0-vv9rh-kw79n
  namespace: md-scale-h0pkdf
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: md-scale-g0t9ec-md-0-vv9rh-kw79n
    uid: 5b46c2e7-71b0-4c2c-8e09-4964a59211d9
  resourceVersion: "863"
  uid: 249c1e4e-2f17-4d26-8c0c-63cc304bcba6
