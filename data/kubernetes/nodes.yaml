# Synthetic: no real cluster looks exactly like this. Three GPU pools and one CPU pool.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-0
    labels: {kubernetes.io/hostname: a100-0, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-1
    labels: {kubernetes.io/hostname: a100-1, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-2
    labels: {kubernetes.io/hostname: a100-2, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-3
    labels: {kubernetes.io/hostname: a100-3, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-4
    labels: {kubernetes.io/hostname: a100-4, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a100-5
    labels: {kubernetes.io/hostname: a100-5, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 96, memory: 1024Gi, pods: 110, nvidia.com/gpu: 8}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-0
    labels: {kubernetes.io/hostname: l4-0, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-1
    labels: {kubernetes.io/hostname: l4-1, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-2
    labels: {kubernetes.io/hostname: l4-2, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-3
    labels: {kubernetes.io/hostname: l4-3, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-4
    labels: {kubernetes.io/hostname: l4-4, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-5
    labels: {kubernetes.io/hostname: l4-5, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-6
    labels: {kubernetes.io/hostname: l4-6, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: l4-7
    labels: {kubernetes.io/hostname: l4-7, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: NVIDIA-L4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 48, memory: 192Gi, pods: 110, nvidia.com/gpu: 4}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-0
    labels: {kubernetes.io/hostname: t4-0, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-1
    labels: {kubernetes.io/hostname: t4-1, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-2
    labels: {kubernetes.io/hostname: t4-2, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-3
    labels: {kubernetes.io/hostname: t4-3, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-4
    labels: {kubernetes.io/hostname: t4-4, topology.kubernetes.io/zone: zone-a, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: t4-5
    labels: {kubernetes.io/hostname: t4-5, topology.kubernetes.io/zone: zone-b, nvidia.com/gpu.product: Tesla-T4}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}}
- apiVersion: v1
  kind: Node
  metadata:
    name: cpu-0
    labels: {kubernetes.io/hostname: cpu-0, topology.kubernetes.io/zone: zone-a}
  status: {allocatable: {cpu: 32, memory: 128Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata:
    name: cpu-1
    labels: {kubernetes.io/hostname: cpu-1, topology.kubernetes.io/zone: zone-b}
  status: {allocatable: {cpu: 32, memory: 128Gi, pods: 110}}
