replay: [fill, events]
cluster: ../cluster.yaml
workload: ../nogang.yaml
policy: [random, kube-default, fgd]
repack: [false, true]
inflation: [none, 2]
remove_nodes: [none, k1]
deschedule: [none, {policy: frag-multi-pod, ratio: 0.3}]
apps: [../app.yaml]
seed: 1
keep: [placements, nodes]
