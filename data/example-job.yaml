# What 'gpusweep run' does when it is given no job: a sweep over a synthetic cluster and workload.
cluster: example-nodes.csv
workload: example-pods.csv
policy: [random, dot-product, gpu-clustering, gpu-packing, best-fit, fgd, min-waste]
inflation: [1.0, 1.3]
seed: 42..51
keep: [nodes]
