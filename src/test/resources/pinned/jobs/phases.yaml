replay: [fill, events]
cluster: ../nodes.csv
workload: ../pods.csv
policy: [random, fgd]
inflation: 0.8
clone_ratio: [1, 1.2]
new_workload: [none, ../gangs.csv]
deschedule: [none, {policy: [cos-sim, frag-one-pod, frag-multi-pod], ratio: 0.3}]
final_waste: true
seed: 1
keep: [placements, nodes]
