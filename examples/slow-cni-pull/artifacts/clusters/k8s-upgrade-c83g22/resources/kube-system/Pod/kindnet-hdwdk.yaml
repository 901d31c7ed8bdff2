apiVersion: v1
kind: Pod
metadata:
  annotations:
    inmemory.infrastructure.cluster.x-k8s.io/last-sync: "2027-01-02T11:18:22Z"
  creationTimestamp: "2027-01-02T11:13:43Z"
  generateName: kindnet-
  generation: 3
  labels:
    app: kindnet
    controller-revision-hash: 59d8f7f4c7
    k8s-app: kindnet
    pod-template-generation: "1"
    tier: node
  name: kindnet-hdwdk
  namespace: kube-system
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: DaemonSet
    name: kindnet
    uid: 15e65cbd-f156-4f03-aa34-f4bbf1cdd7ec
  resourceVersion: "108"
  uid: 6fd24745-6066-426e-a178-c637e8e898a7
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - k8s-upgrade-c83g22-tx2q9-mljv8
  containers:
  - env:
    - name: HOST_IP
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: status.hostIP
    - name: POD_IP
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: status.podIP
    - name: POD_SUBNET
      value: 192.168.0.0/16
    image: kindest/kindnetd:v20250214-acbabc1a
    imagePullPolicy: IfNotPresent
    name: kindnet-cni
    resources:
      limits:
        cpu: 100m
        memory: 50Mi
      requests:
        cpu: 100m
        memory: 50Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /etc/cni/net.d
      name: cni-cfg
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-m5l5p
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostNetwork: true
  nodeName: k8s-upgrade-c83g22-tx2q9-mljv8
  nodeSelector:
    kubernetes.io/os: linux
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: kindnet
  serviceAccountName: kindnet
  terminationGracePeriodSeconds: 30
  tolerations:
  - operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
  - effect: NoSchedule
    key: node.kubernetes.io/disk-pressure
    operator: Exists
  - effect: NoSchedule
    key: node.kubernetes.io/memory-pressure
    operator: Exists
  - effect: NoSchedule
    key: node.kubernetes.io/pid-pressure
    operator: Exists
  - effect: NoSchedule
    key: node.kubernetes.io/unschedulable
    operator: Exists
  - effect: NoSchedule
    key: node.kubernetes.io/network-unavailable
    operator: Exists
  volumes:
  - hostPath:
      path: /etc/cni/net.d
      type: ""
    name: cni-cfg
  - name: kube-api-access-m5l5p
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T11:18:22Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T11:13:42Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T11:18:22Z"
    observedGeneration: 1
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T11:18:22Z"
    observedGeneration: 1
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2027-01-02T11:13:42Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: 100m
      memory: 50Mi
    containerID: containerd://7f53e797011453ab798dfdfa9bba17f9b2cd6d1ccc46a85421b4028bccce4083
    image: docker.io/kindest/kindnetd:v20250214-acbabc1a
    imageID: docker.io/kindest/kindnetd@sha256:05254d885eeea39073b3add4906e610e69fd0e032225f8be3a1c8c2ee3a03746
    lastState: {}
    name: kindnet-cni
    ready: true
    resources:
      limits:
        cpu: 100m
        memory: 50Mi
      requests:
        cpu: 100m
        memory: 50Mi
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2027-01-02T11:18:21Z"
    volumeMounts:
    - mountPath: /etc/cni/net.d
      name: cni-cfg
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-m5l5p
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 172.18.0.2
  hostIPs:
  - ip: 172.18.0.2
  observedGeneration: 1
  phase: Running
  podIP: 172.18.0.2
  podIPs:
  - ip: 172.18.0.2
  qosClass: Guaranteed
  startTime: "2027-01-02T11:13:42Z"
