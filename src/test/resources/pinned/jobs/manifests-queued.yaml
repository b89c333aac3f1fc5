replay: queued
cluster: ../cluster.yaml
workload: ../workload.yaml
policy: [random, kube-default]
queue: [any-fit, fifo]
inflation: [none, 0.9]
stream: {pods: 300}
default_duration: uniform(1m 10m)
remove_nodes: [none, k1]
pool: [none, {max_pods: 30, min_idle: 1, per: namespace}]
startup: [none, {provision_time: 20s, attach_time: 4s, ownership_files: 50000, pull_time: 30s}]
seed: 1
keep: [placements, nodes, stages]
