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
  public double[] of(int node, @Nullable NodeState state) {
    double price = prices[node];
    if (state == null || price == 0) {
      return new double[] {price, 0, 0, price, node < cluster.presence().own() ? 0 : price};
    }
    if (state.gpuCount() == 0) {
      NodeType type = state.type();
      double used =
          price
              * Math.max(
                  share(state.usedCpuMilli(), type.cpuMilli()),
                  share(state.usedMemoryBytes(), type.memoryBytes()));
      double usable = cpuPods.hasRoom(node) ? price - used : 0;
      return new double[] {price, used, usable, price - used - usable, 0};
    }
    long usable = gpuPods.usableMilli(node, state);
    double all = state.type().capacityMilli();
    return new double[] {
      price,
      price * ((all - state.idleMilli()) / all),
      price * (usable / all),
      price * ((state.idleMilli() - usable) / all),
      0
    };
  }

  private static double share(long used, long capacity) {
    return capacity == 0 ? 0 : Math.min(1, (double) used / capacity);
  }
}
