# Synthetic: room for the scale set's 15 runners, and one more.
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
