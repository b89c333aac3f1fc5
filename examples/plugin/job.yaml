# Sweeps the example plugin's option against best-fit, on the synthetic example:
#   gpusweep run job.yaml --jars target/cpu-reserve.jar
cluster: ../../data/example-nodes.csv
workload: ../../data/example-pods.csv
policy:
  - best-fit
  - name: cpu-reserve
    scores:
      cpu-reserve: {cores: [0, 4, 8]}
inflation: 1.3
seed: 1..10
