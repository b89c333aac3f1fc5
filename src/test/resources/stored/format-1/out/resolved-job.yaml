cluster: /data/nodes.csv
workload: /data/pods.csv
policy: [best-fit, fgd]
order: shuffled
replay: [fill, queued]
seed: 1..2
keep: [placements, nodes, stages]
