replay: events
cluster: ../nodes.csv
workload: [../pods.csv, ../gangs.csv]
policy: [random, best-fit, fgd]
inflation: [none, 5]
add_nodes: [none, {template: ../template.csv, count: 2}]
remove_nodes: [none, n0*]
seed: 1..2
keep: [placements, nodes]
