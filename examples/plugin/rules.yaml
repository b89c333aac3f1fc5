# Tries the example's filter and its descheduler, on the synthetic example:
#   gpusweep run rules.yaml --jars target/cpu-reserve.jar
cluster: ../../data/example-nodes.csv
workload: ../../data/example-pods.csv
policy: random
inflation: 0.9
filter:
  - none
  - shares-on-small-nodes: {gpus: [2, 4]}
deschedule:
  policy: [frag-one-pod, free-whole-gpus]
seed: 1..3
