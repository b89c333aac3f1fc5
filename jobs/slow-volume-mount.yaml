# Why does a CI runner sit for 49 s between getting its node and pulling its image?
#
# A field report of Actions Runner Controller on GKE: a cached Docker volume attaches in 4 s, and
# the pull starts 45 s later. One zone did not help, nor did OnRootMismatch.
#
# The pull and the start take no time here, so wait_mean_s is the time from binding to the pull:
# 49 s, except without an fsGroup, or with OnRootMismatch on a root that is left alone (4 s).
# The manifests are synthetic. See docs/startup.md.
replay: queued
cluster:
  - ../data/slow-volume-mount/three-zones.yaml
  - ../data/slow-volume-mount/one-zone.yaml
workload:
  - ../data/slow-volume-mount/fs-group.yaml
  - ../data/slow-volume-mount/on-root-mismatch.yaml
  - ../data/slow-volume-mount/no-fs-group.yaml
policy: kube-default
default_duration: 10m         # assumed
startup:
  released_volumes: 3         # assumed: every runner finds a cached volume in its zone
  provision_time: 20s         # assumed; paid only by a runner that finds none
  attach_time: 4s             # from the report
  ownership_files: 450000     # with the rate, fitted to the report's 45 s, not measured
  ownership_rate: 10000       # assumed
  root_reset: [true, false]   # Docker resets its data root at each start
keep: [stages]
