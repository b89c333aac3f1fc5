# Synthetic: the controllers, which add the pods that they lack.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: telemetry, namespace: kube-system}
spec:
  selector: {matchLabels: {app: telemetry}}
  template:
    metadata: {labels: {app: telemetry}}
    spec:
      tolerations: [{operator: Exists}]
      containers:
      - name: main
        image: example.com/telemetry:1
        ports: [{containerPort: 9400, hostPort: 9400}]
        resources: {limits: {cpu: 250m, memory: 256Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: chat, namespace: serving}
spec:
  replicas: 6
  selector: {matchLabels: {app: chat}}
  template:
    metadata: {labels: {app: chat}}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      topologySpreadConstraints:
      - maxSkew: 2
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: chat}}
      containers:
      - {name: main, image: "example.com/chat:1", resources: {limits: {cpu: 12, memory: 48Gi, nvidia.com/gpu: 2}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: speech, namespace: serving}
spec:
  replicas: 12
  selector: {matchLabels: {app: speech}}
  template:
    metadata: {labels: {app: speech}}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
      - {name: main, image: "example.com/speech:1", resources: {limits: {cpu: 6, memory: 16Gi, nvidia.com/gpu: 1}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: embed, namespace: serving}
spec:
  replicas: 20
  selector: {matchLabels: {app: embed}}
  template:
    metadata: {labels: {app: embed}, annotations: {gpu-fraction: "0.3"}}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
      - {name: main, image: "example.com/embed:1", resources: {limits: {cpu: 3, memory: 8Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rank, namespace: serving}
spec:
  replicas: 12
  selector: {matchLabels: {app: rank}}
  template:
    metadata: {labels: {app: rank}, annotations: {gpu-fraction: "0.6"}}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
      - {name: main, image: "example.com/rank:1", resources: {limits: {cpu: 6, memory: 12Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: prepare, namespace: research}
spec:
  replicas: 8
  selector: {matchLabels: {app: prepare}}
  template:
    metadata: {labels: {app: prepare}}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
      - {name: main, image: "example.com/prepare:1", resources: {limits: {cpu: 12, memory: 32Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pretrain, namespace: research}
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      nodeSelector: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
      containers:
      - {name: main, image: "example.com/train:1", resources: {limits: {cpu: 80, memory: 768Gi, nvidia.com/gpu: 8}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: finetune, namespace: research}
spec:
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
      - {name: main, image: "example.com/train:1", resources: {limits: {cpu: 32, memory: 128Gi, nvidia.com/gpu: 4}}}
