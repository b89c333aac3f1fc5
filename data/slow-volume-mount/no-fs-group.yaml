# Synthetic: three runners that keep Docker's data on a volume. They set no fsGroup.
apiVersion: batch/v1
kind: Job
metadata:
  name: runner
  namespace: ci
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: runner
          image: registry.example.com/ci/runner-dind:1
          resources:
            requests: {cpu: "3", memory: 8Gi}
          volumeMounts:
            - {name: docker, mountPath: /var/lib/docker}
      volumes:
        - name: docker
          ephemeral:
            volumeClaimTemplate:
              spec:
                storageClassName: docker-cache
                accessModes: [ReadWriteOnce]
                resources:
                  requests: {storage: 50Gi}
