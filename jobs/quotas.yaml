# If team B's quota of H100s goes up, what does each team gain or lose?
#
# Three teams share 128 H100s and 64 A100s under Kueue. Team B has 24 H100s of its own and needs
# more, so it borrows, and is evicted when the others want their quota back. Each seed replays
# another day of four weeks of jobs. The cluster and the jobs are synthetic. See docs/kueue.md.
replay: queued
cluster: ../data/quotas/cluster
workload: ../data/quotas/history.csv
columns: {name: job, tenant: team, creation_time: submitted, duration: seconds, num_gpu: gpus, gpu_spec: model}
policy: best-fit
quota.team-b.h100: [24, 32, 40]
checkpoint_interval: 1h
window: 1d
seed: 1..14
