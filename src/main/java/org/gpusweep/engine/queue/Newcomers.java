package org.gpusweep.engine.queue;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.GangPlan;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.scenario.Roster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** Tries pods that have no node on a cluster as it stands, outside any run's queue. */
public final class Newcomers {
  private Newcomers() {}

  /**
   * Places each pod in turn, and of a gang either its quorum or none. The caller releases them.
   *
   * @param placer binds a pod, or gives null
   */
  public static List<Placement> place(
      List<Pod> pods, LiveCluster cluster, Function<Pod, @Nullable Placement> placer) {
    Roster roster = new Roster(pods, cluster.placements());
    List<Placement> placed = new ArrayList<>();
    for (int i = 0; i < pods.size(); i++) {
      GangPlan gang = roster.gangOf(i);
      List<Integer> members = gang == null ? List.of(i) : gang.members();
      if (members.get(0) == i) {
        List<Placement> own = new ArrayList<>();
        members.forEach(
            member -> Optional.ofNullable(placer.apply(pods.get(member))).ifPresent(own::add));
        if (gang == null || own.size() >= gang.quorum()) {
          placed.addAll(own);
        } else {
          own.forEach(cluster::release);
        }
      }
    }
    return placed;
  }

  /** Those that fit together, each on its first node. No policy is asked, so none draws lots. */
  public static List<Pod> thatFit(List<Pod> pods, LiveCluster cluster) {
    Map<PodShape, BitSet> roomy = new HashMap<>();
    List<Placement> placed =
        place(
            pods,
            cluster,
            pod -> {
              BitSet nodes = roomy.computeIfAbsent(pod.shape(), shape -> nodesFor(shape, cluster));
              for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
                if (cluster.scheduler().fits(pod, node)) {
                  return cluster.bind(pod, node, cluster.state(node).tightestDevices(pod.shape()));
                }
              }
              return null;
            });
    placed.forEach(cluster::release);
    return placed.stream().map(Placement::pod).toList();
  }

  private static BitSet nodesFor(PodShape shape, LiveCluster cluster) {
    BitSet nodes = new BitSet();
    IntStream.range(0, cluster.nodes().size())
        .filter(node -> cluster.state(node).fits(shape))
        .forEach(nodes::set);
    return nodes;
  }
}
