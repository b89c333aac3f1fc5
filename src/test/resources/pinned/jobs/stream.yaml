replay: queued
cluster: ../nodes.csv
workload: [../pods.csv, ../gangs.csv]
policy: [random, fgd]
queue: [any-fit, fifo]
inflation: [0.6, 1.2]
default_duration: exponential(20m)
stream: {pods: 1500, warm_up: [0, 0.2]}
timeline_interval: 1h
agent: {base_cores: 1, scan_per_task_core_s: 2, max_tasks: 12}
seed: 1
keep: [placements, nodes, stages]
