replay: queued
cluster: ../nodes.csv
workload: ../gangs.csv
policy: [random, fgd]
queue: [any-fit, fifo]
pool:
  max_pods: [none, 4, 25]
  min_idle: [0, 2]
  per: [workload, template]
startup:
  - none
  - create_time: uniform(1s 20s)
    workers: 2
    provision_time: 20s
    provision_slots: 2
    attach_time: exponential(4s)
    attach_limit: 5
    ownership_time: 9s
    csv_on_root_mismatch: true
    pull_time: lognormal(30s 2m)
    pull_check_time: 1s
    pull_slots: 3
    csv_image: per-shape
    start_time: samples(1s 5s)
    start_slots: 1
seed: 1
keep: [placements, nodes, stages]
