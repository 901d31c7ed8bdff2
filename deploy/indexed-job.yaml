# Four Pods fill one history store. docs/scale.md says how to size it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: flaketrace-store
spec:
  # On a single node, ReadWriteOnce is enough.
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 50Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: flaketrace-ingest
spec:
  completionMode: Indexed
  # Keep this equal to --shard below.
  completions: 4
  parallelism: 4
  # A shard that starts again skips what it has stored.
  backoffLimit: 12
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: ingest
          # Built from deploy/Containerfile, and pushed to a registry of yours.
          image: registry.example/flaketrace:latest
          args:
            - ingest
            - --store=/data/store
            # The index comes from JOB_COMPLETION_INDEX.
            - --shard=4
            # Node.js 20 counts the node's cores, and not the Pod's share of them.
            - --workers=2
            - --since=2d
            - https://testgrid.k8s.io/cluster-api-core-main#capi-e2e-main
          env:
            - name: FLAKETRACE_CACHE_DIR
              value: /tmp/cache
            - name: GITHUB_TOKEN
              valueFrom:
                secretKeyRef: { name: flaketrace, key: github-token, optional: true }
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: flaketrace-store
        - name: tmp
          emptyDir: {}
