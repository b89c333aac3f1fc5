cluster: ../nodes.csv
workload: [../pods.csv, ../gangs.csv]
policy: [random, dot-product, gpu-clustering, gpu-packing, best-fit, fgd, min-waste, kube-default]
inflation: [none, 0.7, 4]
seed: 1..2
keep: [placements, nodes]
