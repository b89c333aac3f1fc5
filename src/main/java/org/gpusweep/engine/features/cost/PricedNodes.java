package org.gpusweep.engine.features.cost;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Filling;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.NodeMeter;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Prices;
import org.jspecify.annotations.Nullable;

/** Splits each node's price for an hour by what it pays for. */
final class PricedNodes implements NodeMeter.Rates {
  static final int PARTS = 5;
  private static final double ROUNDING = 1e-12;

  private final LiveCluster cluster;
  private final double[] prices;
  private final Filling gpuPods;
  private final Filling cpuPods;

  private PricedNodes(Settings settings, Run run) {
    cluster = run.cluster();
    Prices list = Pricing.of(settings);
    prices = cluster.nodes().stream().mapToDouble(node -> list.of(node).orElse(0)).toArray();
    List<Pod> pods = new ArrayList<>(Population.of(settings).originals());
    settings.workload().unmade().forEach(unmade -> pods.add(unmade.first()));
    gpuPods = new Filling(cluster, pods, true);
    cpuPods = new Filling(cluster, pods, false);
    List<Node> unpriced = cluster.nodes().stream().filter(node -> list.of(node).isEmpty()).toList();
    if (!unpriced.isEmpty()) {
      run.warn(
          "%s node(s) have no price, and are in no cost; the first is %s"
              .formatted(
                  unpriced.size(),
                  unpriced.stream().map(Node::name).min(Names::compare).orElseThrow()));
    }
  }

  /** Null if no node has a price. */
  static @Nullable PricedNodes of(Settings settings, Run run) {
    Prices list = Pricing.of(settings);
    for (Node node : run.cluster().nodes()) {
      if (list.perHour().isEmpty()
          ? !Double.isNaN(node.traits().offer().pricePerHour())
          : list.of(node).isPresent()) {
        return new PricedNodes(settings, run);
      }
    }
    return null;
  }

  /** In the order of {@link Money}. A node with GPUs is paid for by them alone. */
  @Override
  public void of(int node, @Nullable NodeState state, double[] parts) {
    double price = prices[node];
    double allocated = 0;
    double usable = 0;
    if (state != null && price > 0) {
      NodeType type = state.type();
      if (type.gpuCount() == 0) {
        allocated =
            Math.max(
                share(state.usedCpuMilli(), type.cpuMilli()),
                share(state.usedMemoryBytes(), type.memoryBytes()));
        usable = cpuPods.hasRoom(node) ? 1 - allocated : 0;
      } else {
        allocated = 1 - share(state.idleMilli(), type.capacityMilli());
        usable = share(gpuPods.usableMilli(node, state), type.capacityMilli());
      }
    }
    parts[0] = price;
    parts[1] = price * allocated;
    parts[2] = price * usable;
    // Rounding must not leave a trace of stranding where there is none.
    parts[3] = 1 - allocated - usable < ROUNDING ? 0 : price * (1 - allocated - usable);
    parts[4] = state == null && node >= cluster.presence().own() ? price : 0;
  }

  private static double share(long used, long capacity) {
    return capacity == 0 ? 0 : Math.min(1, (double) used / capacity);
  }
}
