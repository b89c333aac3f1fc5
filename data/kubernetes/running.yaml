# Synthetic: pods that are already bound, one to a node, as a spreading scheduler leaves them.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-0, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-0
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-1, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-1
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-2, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-2
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-3, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-3
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-4, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-4
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-5, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: a100-5
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-6, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: l4-0
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-7, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: l4-1
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-8, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: l4-2
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook-9, namespace: research, labels: {app: notebook}}
  spec:
    nodeName: l4-3
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - {name: main, image: "example.com/notebook:1", resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}
  status: {phase: Running}
