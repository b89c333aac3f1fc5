# The account of a Spark driver, which makes its executors in its own namespace and clears them away.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gpusweep
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gpusweep
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [create, get, list, watch, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gpusweep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gpusweep
subjects:
  - kind: ServiceAccount
    name: gpusweep
