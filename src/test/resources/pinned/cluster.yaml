---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k0", "labels": {"kubernetes.io/hostname": "k0", "topology.kubernetes.io/zone": "z0", "nvidia.com/gpu.product": "V100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k0"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k0", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k1", "labels": {"kubernetes.io/hostname": "k1", "topology.kubernetes.io/zone": "z1", "nvidia.com/gpu.product": "A100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k1"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k1", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k2", "labels": {"kubernetes.io/hostname": "k2", "topology.kubernetes.io/zone": "z2", "nvidia.com/gpu.product": "V100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k2"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k2", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k3", "labels": {"kubernetes.io/hostname": "k3", "topology.kubernetes.io/zone": "z0", "nvidia.com/gpu.product": "A100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k3"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k3", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k4", "labels": {"kubernetes.io/hostname": "k4", "topology.kubernetes.io/zone": "z1", "nvidia.com/gpu.product": "V100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k4"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k4", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k5", "labels": {"kubernetes.io/hostname": "k5", "topology.kubernetes.io/zone": "z2", "nvidia.com/gpu.product": "A100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k5"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k5", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k6", "labels": {"kubernetes.io/hostname": "k6", "topology.kubernetes.io/zone": "z0", "nvidia.com/gpu.product": "V100"}}, "spec": {}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "4"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k6"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k6", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k7", "labels": {"kubernetes.io/hostname": "k7", "topology.kubernetes.io/zone": "z1", "nvidia.com/gpu.product": "A100"}}, "spec": {"taints": [{"key": "team", "value": "a", "effect": "NoSchedule"}]}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k7"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k7", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "k8", "labels": {"kubernetes.io/hostname": "k8", "topology.kubernetes.io/zone": "z2", "nvidia.com/gpu.product": "V100"}}, "spec": {"unschedulable": true}, "status": {"allocatable": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}, "capacity": {"cpu": "32", "memory": "128Gi", "pods": "12", "nvidia.com/gpu": "8"}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "k8"}, "spec": {"drivers": [{"name": "disk", "nodeID": "k8", "allocatable": {"count": 2}}]}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-0", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}}}], "nodeName": "k0"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-1", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}}}], "nodeName": "k6"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-2", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}}}], "nodeName": "k5"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-3", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}}}], "nodeName": "k1"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-4", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}}}], "nodeName": "k3"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-5", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "2"}}}], "nodeName": "k2"}, "status": {"phase": "Running"}}
---
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "old-6", "namespace": "prod", "labels": {"app": "old"}}, "spec": {"containers": [{"name": "c", "image": "app:1", "resources": {"requests": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}, "limits": {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}}}], "nodeName": "k5"}, "status": {"phase": "Running"}}
---
{"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "agent", "namespace": "sys"}, "spec": {"selector": {"matchLabels": {"app": "agent"}}, "template": {"metadata": {"labels": {"app": "agent"}}, "spec": {"containers": [{"name": "c", "image": "agent:1", "resources": {"requests": {"cpu": "1", "memory": "4Gi"}, "limits": {"cpu": "1", "memory": "4Gi"}}}]}}}}
---
{"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "old", "namespace": "prod"}, "spec": {"minAvailable": 6, "selector": {"matchLabels": {"app": "old"}}}}
---
{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "fast"}, "provisioner": "disk", "volumeBindingMode": "WaitForFirstConsumer"}
---
{"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "high"}, "value": 100}
