# Compares the example's queue with two built-in ones, on the synthetic example:
#   gpusweep run queue.yaml --jars target/cpu-reserve.jar
cluster: ../../data/example-nodes.csv
workload: ../../data/example-pods.csv
replay: queued
inflation: 0.85
max_duration: 6h
stream: {pods: 10000}
queue:
  - fifo
  - any-fit
  - small-first: {aging: [0, 10]}
seed: 1..3
