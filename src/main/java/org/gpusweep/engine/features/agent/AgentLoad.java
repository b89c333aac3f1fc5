package org.gpusweep.engine.features.agent;

import java.util.BitSet;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/** Follows what a node agent costs. Every pod on a node is a task, resident or not. */
final class AgentLoad implements Listener {
  /** Lets a cost that is written in decimals, such as 7/960, reach the cores exactly. */
  private static final double ROUNDING_CORES = 1e-9;

  private final double baseCores;
  private final double scanCoreS;
  private final double scanPerTaskCoreS;
  private final long intervalMs;
  private final Clock clock;
  private final LiveCluster cluster;
  private final boolean[] saturated;
  private final BitSet changed = new BitSet();
  private int saturatedNodes;
  private long saturatedMs;
  private double saturatedNodeMs;
  private int peakTasks;
  private @Nullable Integer saturatedFromTasks;

  AgentLoad(Settings settings, Run run) {
    baseCores = settings.get(NodeAgent.BASE_CORES);
    scanCoreS = settings.get(NodeAgent.SCAN);
    scanPerTaskCoreS = settings.get(NodeAgent.SCAN_PER_TASK);
    intervalMs = settings.get(NodeAgent.INTERVAL);
    clock = run.clock();
    cluster = run.cluster();
    saturated = new boolean[cluster.nodes().size()];
    changed.set(0, saturated.length);
  }

  @Override
  public void bound(Task task) {
    changed.set(task.placement().node());
  }

  @Override
  public void stopped(Task task, Cause cause) {
    changed.set(task.placement().node());
  }

  @Override
  public void switched(int node) {
    changed.set(node);
  }

  @Override
  public void elapsing(long untilMs, boolean measured) {
    if (!measured) {
      return;
    }
    long forMs = untilMs - clock.nowMs();
    for (int node = changed.nextSetBit(0); node >= 0; node = changed.nextSetBit(node + 1)) {
      NodeState state = cluster.state(node);
      double cores = baseCores + overheadCores(state.pods());
      boolean now =
          cluster.isOn(node) && cores + ROUNDING_CORES >= state.type().cpuMilli() / 1000.0;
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

  private double overheadCores(int tasks) {
    return tasks * (scanCoreS + scanPerTaskCoreS * tasks) * 1000 / intervalMs;
  }

  NodeAgent.AgentFigures figures() {
    return new NodeAgent.AgentFigures(
        saturatedMs / 1000.0,
        saturatedNodeMs / 1000,
        overheadCores(peakTasks),
        peakTasks,
        saturatedFromTasks);
  }
}
