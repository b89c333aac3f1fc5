# How much power does it save to blend pwr into fgd?
#
# The experiment of Lettich et al., CCGrid 2025, on openb's default trace with the inflation and seeds of their scripts.
# First run: gpusweep data fetch openb. docs/energy.md has the query that gives the savings.
cluster: dataset:openb/openb_node_list_gpu_node.csv
workload: dataset:openb/openb_pod_list_default.csv
policy:
  - fgd
  - pwr
  - {name: pwr-50, scores: {pwr: {weight: 50}, fgd: {weight: 950}}}
  - {name: pwr-100, scores: {pwr: {weight: 100}, fgd: {weight: 900}}}
  - {name: pwr-200, scores: {pwr: {weight: 200}, fgd: {weight: 800}}}
inflation: 1.3
seed: 42..51
keep: [power_curves]
