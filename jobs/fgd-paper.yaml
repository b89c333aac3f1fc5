# The 1020 runs of Weng et al., "Beware of Fragmentation", USENIX ATC 2023: 17 traces, 6 policies
# and 10 seeds. Get the traces first, with: gpusweep data fetch openb
cluster: dataset:openb/openb_node_list_gpu_node.csv
workload:
  - dataset:openb/openb_pod_list_default.csv
  - dataset:openb/openb_pod_list_cpu*.csv
  - dataset:openb/openb_pod_list_gpushare*.csv
  - dataset:openb/openb_pod_list_gpuspec*.csv
  - dataset:openb/openb_pod_list_multigpu*.csv
policy: [random, dot-product, gpu-clustering, gpu-packing, best-fit, fgd]
inflation: 1.3
seed: 42..51
