package org.gpusweep.engine.core;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * What the seed makes of the inputs. The policy plays no part, so runs that share a seed are
 * paired.
 *
 * @param nodes by rank
 * @param residents pods that stay where they are
 * @param daemons what goes before the arrivals: unbound DaemonSet and static pods, then the pods
 *     that a what-if displaced
 * @param arrivals the workload in arrival order, after inflation
 * @param originals all ordinary pods before inflation, sorted by name
 * @param baseCapacityMilli the GPU capacity before any node is added or removed
 * @param fixedMilli the {@link Population#fixedMilli} at that same point
 */
public record Scenario(
    List<Node> nodes,
    List<Pod> residents,
    List<Pod> daemons,
    List<Pod> arrivals,
    List<Pod> originals,
    long baseCapacityMilli,
    long fixedMilli) {

  /** simon's API watchers draw this often before the nodes are ranked. */
  private static final int WATCHER_DRAWS = 10;

  /** Orders and inflates the pods and ranks the nodes, from a newly seeded stream. */
  public static Scenario draw(
      Cluster cluster,
      ClusterObjects objects,
      Population pods,
      Order order,
      @Nullable Double inflation,
      GoRandom random) {
    random.draw();
    long capacity = cluster.capacityMilli();
    long fixed = pods.fixedMilli(objects, cluster.nodes());
    List<Pod> arrivals = order.arrange(pods.workload(), random);
    if (inflation != null) {
      Inflation.check(inflation, capacity, pods.originals());
      arrivals = Inflation.apply(arrivals, pods.originals(), fixed, inflation * capacity, random);
    }
    for (int i = 0; i < WATCHER_DRAWS; i++) {
      random.draw();
    }
    List<Node> ranked = rank(cluster.nodes(), random);
    return new Scenario(
        ranked, pods.residents(), pods.daemons(), arrivals, pods.originals(), capacity, fixed);
  }

  private static List<Node> rank(List<Node> byName, GoRandom random) {
    int[] rank = new int[byName.size()];
    for (int i = 0; i < rank.length; i++) {
      int j = random.below(i + 1);
      rank[i] = rank[j];
      rank[j] = i;
    }
    Node[] ranked = new Node[rank.length];
    for (int i = 0; i < rank.length; i++) {
      ranked[rank[i]] = byName.get(i);
    }
    return List.copyOf(Arrays.asList(ranked));
  }
}
