package org.gpusweep.engine.queue;

import java.util.BitSet;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/** Follows what a node agent costs. Every pod on a node is a task, resident or not. */
final class AgentLoad {
  /** Lets a cost that is written in decimals, such as 7/960, reach the cores exactly. */
  private static final double ROUNDING_CORES = 1e-9;

  private final QueueSettings.Agent agent;
  private final LiveCluster cluster;
  private final boolean[] saturated;
  private final BitSet changed = new BitSet();
  private int saturatedNodes;
  private long saturatedMs;
  private double saturatedNodeMs;
  private int peakTasks;
  private @Nullable Integer saturatedFromTasks;

  AgentLoad(QueueSettings.Agent agent, LiveCluster cluster) {
    this.agent = agent;
    this.cluster = cluster;
    saturated = new boolean[cluster.nodes().size()];
    changed.set(0, saturated.length);
  }

  void changed(int node) {
    changed.set(node);
  }

  /** Lets the nodes stand as they are for that long, which may be no time at all. */
  void measure(long forMs) {
    if (!agent.isOn()) {
      return;
    }
    for (int node = changed.nextSetBit(0); node >= 0; node = changed.nextSetBit(node + 1)) {
      NodeState state = cluster.state(node);
      double cores = agent.baseCores() + agent.overheadCores(state.pods());
      boolean now = cores + ROUNDING_CORES >= state.type().cpuMilli() / 1000.0;
      saturatedNodes += (now ? 1 : 0) - (saturated[node] ? 1 : 0);
      saturated[node] = now;
      peakTasks = Math.max(peakTasks, state.pods());
      if (now && (saturatedFromTasks == null || state.pods() < saturatedFromTasks)) {
        saturatedFromTasks = state.pods();
      }
    }
    changed.clear();
    saturatedMs += saturatedNodes > 0 ? forMs : 0;
    saturatedNodeMs += (double) saturatedNodes * forMs;
  }

  QueuedResult.@Nullable AgentFigures figures() {
    if (!agent.isOn()) {
      return null;
    }
    return new QueuedResult.AgentFigures(
        saturatedMs / 1000.0,
        saturatedNodeMs / 1000,
        agent.overheadCores(peakTasks),
        peakTasks,
        saturatedFromTasks);
  }
}
