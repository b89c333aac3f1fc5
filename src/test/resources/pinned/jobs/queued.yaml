replay: queued
cluster: ../nodes.csv
workload: [../pods.csv, ../gangs.csv]
policy: [random, best-fit, fgd]
queue: [any-fit, fifo]
remove_nodes: [none, n0*]
max_duration: [none, 20m]
order: [given, shuffled]
seed: 1
keep: [placements, nodes, stages]
