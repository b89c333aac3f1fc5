# Synthetic: 16 nodes of 8 H100s, and 8 nodes of 8 A100s.
{apiVersion: v1, kind: Node, metadata: {name: h100-01, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-02, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-03, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-04, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-05, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-06, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-07, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-08, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-09, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-10, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-11, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-12, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-13, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-14, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-15, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: h100-16, labels: {pool: h100, nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-01, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-02, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-03, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-04, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-05, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-06, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-07, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a100-08, labels: {pool: a100, nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}, status: {allocatable: {cpu: 128, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}}
