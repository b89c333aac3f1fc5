# Synthetic: ten CI jobs that arrive at once, each on a runner of its own.
apiVersion: batch/v1
kind: Job
metadata:
  name: runner
  namespace: ci
spec:
  parallelism: 10
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: runner
          image: registry.example.com/ci/runner:1
          resources:
            requests: {cpu: "2", memory: 4Gi}
