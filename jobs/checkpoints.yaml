# How often should a large training job write a checkpoint?
#
# One gang has 30 days of work on 64 nodes, and 4 more nodes stand by. A node fails every 64 days
# on average, so the gang is hit once a day. A checkpoint takes 5 minutes. The rule of thumb for the
# best interval, sqrt(2 x 5 minutes x 1 day), gives 2 hours.
# The cluster, the job and all times are synthetic. See docs/failures.md.
replay: queued
cluster: ../data/checkpoints/nodes.csv
workload: ../data/checkpoints/training.csv
policy: best-fit
failures:
  every: exponential(64d)
  repair: lognormal(2h 12h)
restart_time: 10m
checkpoint_time: 5m
checkpoint_interval: [15m, 30m, 1h, 90m, 2h, 3h, 4h, 8h]
seed: 1..40
