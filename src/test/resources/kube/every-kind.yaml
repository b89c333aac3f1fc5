# Objects of every kind that a real API server accepts in this order. PRIVATE marks what no
# snapshot may hold.
apiVersion: v1
kind: Namespace
metadata: {name: lab, labels: {team: vision}, annotations: {owner: PRIVATE}}
---
apiVersion: v1
kind: Node
metadata:
  name: n1
  labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, nvidia.com/gpu.product: T4}
spec:
  taints: [{key: spot, value: "yes", effect: PreferNoSchedule}]
status:
  allocatable: {cpu: 63500m, memory: 256Gi, pods: 500, nvidia.com/gpu: 8, hugepages-2Mi: 1Gi}
  conditions: [{type: Ready, status: "True", message: PRIVATE}]
  images: [{names: ["app:1"], sizeBytes: 500000000}]
---
apiVersion: v1
kind: Node
metadata:
  name: n2
  labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, sandbox: "true"}
status:
  capacity: {cpu: 64, memory: 2e11, pods: 500, nvidia.com/gpu: 8}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: n1}
spec:
  drivers: [{name: disk.example.com, nodeID: PRIVATE, allocatable: {count: 4}}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: disk.example.com
parameters: {password: PRIVATE}
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
- matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  storageClassName: fast
  claimRef: {namespace: lab, name: data}
  csi: {driver: disk.example.com, volumeHandle: PRIVATE, volumeAttributes: {key: PRIVATE}}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: lab}
spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 1Gi}}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
description: PRIVATE
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: usual}
value: 10
globalDefault: true
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: kata
overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
scheduling:
  nodeSelector: {sandbox: "true"}
  tolerations: [{key: sandbox, operator: Exists}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: lab}
spec:
  limits: [{type: Container, default: {memory: 300Mi}, min: {cpu: 1m}}]
---
apiVersion: v1
kind: Service
metadata: {name: serve, namespace: lab}
spec: {selector: {app: serve}, ports: [{port: 80}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: serve, namespace: lab}
spec: {maxUnavailable: 50%, selector: {matchLabels: {app: serve}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: resident
  namespace: lab
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: PRIVATE
    alibabacloud.com/gpu-index: "3"
spec:
  nodeName: n1
  runtimeClassName: sandbox
  initContainers:
  - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {limits: {cpu: 2}}}
  - {name: fetch, image: fetch, resources: {requests: {cpu: 7}}, args: [PRIVATE]}
  containers:
  - name: main
    image: "app:1"
    command: [PRIVATE]
    workingDir: /PRIVATE
    env: [{name: TOKEN, value: PRIVATE}]
    livenessProbe: {exec: {command: [PRIVATE]}}
    readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: PRIVATE}]}}
    lifecycle: {preStop: {exec: {command: [PRIVATE]}}}
    resources: {limits: {cpu: 1.5, memory: 1G, nvidia.com/gpu: 1}}
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
  - {name: host, hostPath: {path: /PRIVATE}}
  - {name: keys, csi: {driver: keys.example.com, volumeAttributes: {key: PRIVATE}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: pod-level
  namespace: lab
  labels: {scheduling.x-k8s.io/pod-group: pair}
spec:
  hostNetwork: true
  schedulingGates: [{name: example.com/wait}]
  resources: {limits: {cpu: 4, memory: 2Gi}}
  containers:
  - name: a
    image: app:latest
    ports: [{containerPort: 9000, protocol: UDP}]
    resources: {requests: {cpu: 1}}
  - {name: b, image: "app:1", resources: {requests: {cpu: 0.0015}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: serve, namespace: lab}
spec:
  replicas: 3
  selector: {matchLabels: {app: serve}}
  template:
    metadata: {labels: {app: serve}, annotations: {note: PRIVATE}}
    spec:
      priorityClassName: high
      nodeSelector: {nvidia.com/gpu.product: T4}
      tolerations: [{key: spot, value: "yes", effect: PreferNoSchedule}]
      topologySpreadConstraints:
      - maxSkew: 1
        minDomains: 2
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector: {matchLabels: {app: serve}}
        matchLabelKeys: [pod-template-hash]
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 5
            preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
            mismatchLabelKeys: [pod-template-hash]
            namespaceSelector: {matchLabels: {team: vision}}
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 10
            podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {}}
      containers:
      - name: main
        image: "app:1"
        env: [{name: TOKEN, value: PRIVATE}]
        resources: {limits: {nvidia.com/gpu: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store, namespace: lab}
spec:
  replicas: 2
  ordinals: {start: 1}
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: store}}
  volumeClaimTemplates:
  - metadata: {name: disk}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {app: store}}
    spec:
      runtimeClassName: sandbox
      securityContext: {fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch}
      containers: [{name: main, image: store}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, namespace: lab}
spec:
  template:
    metadata: {labels: {app: legacy}, annotations: {gpu-fraction: "0.25"}}
    spec:
      containers: [{name: main, image: "app:1", ports: [{containerPort: 80, hostPort: 8080}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: lab}
spec:
  parallelism: 4
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: "app:1", resources: {limits: {memory: 1Gi, hugepages-2Mi: 4Mi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: lab}
spec:
  schedule: "0 0 * * *"
  suspend: true
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "app:1", args: [PRIVATE]}]
          volumes:
          - name: scratch
            ephemeral:
              volumeClaimTemplate:
                metadata: {annotations: {note: PRIVATE}}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: lab}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: "agent:1"}]
