# Why do ten CI jobs that arrive at once take 6 minutes on average to start?
#
# A field report of a runner scale set (0 to 15 runners, 2 CPUs each): the pods appear one by one.
# Pod k is ready at ceil(k / workers) * 65 s, so wait_mean_s is 357.5, 195, 117 and 65.
# To try idle runners as well, add --set pool.min_idle=0,5,10.
# The manifests are synthetic. See docs/startup.md.
replay: queued
cluster: ../data/runner-burst/nodes.yaml
workload: ../data/runner-burst/runners.yaml
policy: kube-default
default_duration: 10m         # assumed
pool:
  min_idle: 0                 # from the report
  max_pods: 15                # from the report
startup:
  create_time: 65s            # fitted to the report's mean, not measured
  workers: [1, 2, 4, 10]
keep: [stages]
