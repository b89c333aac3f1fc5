# Synthetic inputs. Release 0.1.0 ran this job into the folder "out".
cluster: nodes.csv
workload: pods.csv
policy: [best-fit, fgd]
replay: [fill, queued]
order: shuffled
seed: 1..2
keep: [placements, nodes, stages]
