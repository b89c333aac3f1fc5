# What does each descheduler buy for each pod that it moves?
#
# Each run fills the synthetic example cluster to 90%, evicts up to a tenth of the pods and places
# them again. The query gives the fragmented GPU milli that went away for each evicted pod, and the
# pods that found no place again. See docs/phases.md.
#
#   gpusweep run jobs/descheduling.yaml --out descheduling
#   gpusweep sql descheduling "
#     SELECT a.policy, a.deschedule_policy,
#       round(avg(b.pods_placed + b.pods_unplaced), 1) AS evicted,
#       round(avg(b.pods_unplaced), 1) AS lost,
#       round(try_divide(sum(a.fragmented_milli - b.fragmented_milli),
#         sum(b.pods_placed + b.pods_unplaced))) AS milli_per_pod
#     FROM phases a JOIN phases b USING (run_id)
#     WHERE a.phase = 'schedule' AND b.phase = 'reschedule'
#     GROUP BY 1, 2 ORDER BY 1, 2"
cluster: ../data/example-nodes.csv
workload: ../data/example-pods.csv
policy: [random, best-fit, fgd]
inflation: 0.9
seed: 42..51
deschedule:
  policy: [cos-sim, frag-one-pod, frag-multi-pod]
  ratio: 0.1
