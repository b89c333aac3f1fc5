# Why does a node stall above about 60 tasks, although the scheduler sees room for many more?
#
# A field report of Nomad on a 6-core Windows node, where a longer scan interval helps. Each task's
# watcher scans all processes, so the agent's cost grows with the square of the tasks: 1.3125 cores
# at 30 tasks. The node is saturated from 60 tasks, and from 120 with an interval of 20 s.
# A limit on tasks keeps agent_saturated_s at 0, and pays for it in wait_mean_s.
# The tasks are synthetic: 130 of them, one every 10 s, an hour each. See docs/startup.md.
replay: queued
cluster: ../data/agent-overhead/node.csv
workload: ../data/agent-overhead/tasks.csv
policy: best-fit
agent:
  base_cores: 0.75                          # assumed
  scan_core_s: 0                            # assumed
  scan_per_task_core_s: 0.007291666666667   # 7/960, fitted to the stall at 60, not measured
  interval: [5s, 20s]
  max_tasks: [30, 59, 60, 119, 120, none]
