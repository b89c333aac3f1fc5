package org.gpusweep.engine.features.energy;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.Watts;
import org.jspecify.annotations.Nullable;

/** The watts of a run's nodes. */
final class NodeDraw {
  private final LiveCluster cluster;
  private final Watts watts;
  private final Watts.Draw[] gpus;

  private NodeDraw(LiveCluster cluster, Watts.Draw[] gpus) {
    this.cluster = cluster;
    watts = cluster.context().watts();
    this.gpus = gpus;
  }

  /** Null if some GPU has no watts, since a sum without it would be too low. */
  static @Nullable NodeDraw of(LiveCluster cluster) {
    Watts.Draw none = new Watts.Draw(0, 0);
    Map<String, Watts.Draw> byModel = new HashMap<>();
    Watts.Draw[] gpus = new Watts.Draw[cluster.nodes().size()];
    for (int node = 0; node < gpus.length; node++) {
      NodeType type = cluster.nodes().get(node).type();
      Watts.Draw draw =
          type.gpuCount() == 0
              ? none
              : byModel.computeIfAbsent(type.gpuModel(), cluster.context().watts()::ofGpu);
      if (draw == null) {
        return null;
      }
      gpus[node] = draw;
    }
    return new NodeDraw(cluster, gpus);
  }

  /**
   * Without a state, a node that boots draws what an empty one does, and one that is down nothing.
   */
  double of(int node, @Nullable NodeState state) {
    if (state == null) {
      return node < cluster.presence().own()
          ? 0
          : of(node, NodeState.empty(cluster.nodes().get(node).type()));
    }
    NodeType type = state.type();
    int down =
        type.layout().isShared()
            ? type.layout().downMilli() / PodShape.WHOLE_GPU
            : type.layout().downGpus();
    int busy = Math.max(0, type.gpuCount() - state.freeGpus() - down);
    return gpus[node].of(type.gpuCount(), busy)
        + watts.ofCpus(type.cpuMilli(), state.freeCpuMilli());
  }

  /** In a run without a clock, where every node is on. */
  double now(int node) {
    return of(node, cluster.state(node));
  }

  double total() {
    return IntStream.range(0, gpus.length).mapToDouble(this::now).sum();
  }
}
