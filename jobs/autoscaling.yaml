# Which policy and idle time are cheapest, with the 95th-percentile wait under ten minutes?
#
#   gpusweep run jobs/autoscaling.yaml --goal 'wait_p95_s < 600'
#
# One node is always there, and the autoscaler buys the others. Three days of jobs follow office hours.
# The nodes, their prices, the jobs and all times are synthetic. See docs/autoscaling.md.
replay: queued
cluster: ../data/autoscaling/groups.csv
workload: ../data/autoscaling/jobs.csv
policy: [kube-default, best-fit, gpu-packing]
autoscale:
  catalog: ../data/autoscaling/groups.csv
  boot_time: uniform(6m 12m)
  idle_time: [2m, 10m, 30m, 1h, 2h]
startup:
  pull_time: 90s
checkpoint_interval: 10m
seed: 1..10
