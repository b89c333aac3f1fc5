package org.gpusweep.study.simon;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;

/** The cluster at one point of a run, to be written as snapshots. Both lists are in name order. */
public record Moment(List<Loaded> nodes, List<Placed> placed) {

  /** A node and what is free on it. */
  public record Loaded(Node node, NodeState state) {}

  /**
   * A pod on a node.
   *
   * @param gpuIndex its devices joined by {@code -}
   */
  public record Placed(Pod pod, Node node, String gpuIndex) {}

  public static Moment of(LiveCluster cluster) {
    List<Loaded> nodes = new ArrayList<>();
    for (int node = 0; node < cluster.nodes().size(); node++) {
      nodes.add(new Loaded(cluster.nodes().get(node), cluster.state(node)));
    }
    nodes.sort(Comparator.comparing(each -> each.node().name(), Names::compare));
    List<Placed> placed = new ArrayList<>();
    for (Placement placement : cluster.placements()) {
      String devices = Placement.text(cluster.gpusOf(placement));
      placed.add(new Placed(placement.pod(), cluster.nodes().get(placement.node()), devices));
    }
    placed.sort(Comparator.comparing(Placed::pod, Pod.BY_NAME));
    return new Moment(nodes, placed);
  }
}
