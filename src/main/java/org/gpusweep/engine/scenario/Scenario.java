package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;

/**
 * What the seed makes of the inputs. The policy plays no part, so runs that share a seed are
 * paired.
 *
 * @param nodes by rank, with those that an autoscaler may buy at the end
 * @param residents pods that stay where they are
 * @param daemons what goes before the arrivals: unbound DaemonSet and static pods, then the pods
 *     that a what-if displaced
 * @param arrivals the workload in arrival order, after inflation
 * @param originals all ordinary pods before inflation, sorted by name
 * @param fixedMilli the {@link Population#fixedMilli} before any node is added or removed
 */
public record Scenario(
    List<Node> nodes,
    List<Pod> residents,
    List<Pod> daemons,
    List<Pod> arrivals,
    List<Pod> originals,
    long fixedMilli) {

  /** simon's API watchers draw this often before the nodes are ranked. */
  private static final int WATCHER_DRAWS = 10;

  /** Throws an {@link InputException} for settings that no seed can draw from. */
  public static void check(Settings settings, ClusterObjects objects, Population pods) {
    WhatIf.of(settings).check(settings.cluster(), NodeGroups.size(settings) > 0);
    Growth.check(settings, pods);
    Double inflation = settings.find(ScenarioKeys.INFLATION);
    long capacity = settings.cluster().capacityMilli();
    if (ScenarioKeys.CLOCK.isMet(settings)) {
      pods.workload().forEach(Durations::given);
      if (inflation != null) {
        PoissonArrivals.offeredMilli(
            settings, pods.workload(), pods.fixedMilli(objects, settings.cluster().nodes()));
      }
    } else if (inflation != null) {
      Inflation.check(inflation, capacity, pods.originals());
    }
  }

  /** Orders and inflates the pods and ranks the nodes, from a newly seeded stream. */
  public static Scenario draw(Settings settings, ClusterObjects objects, GoRandom random) {
    Population pods = Population.of(settings);
    Cluster cluster = settings.cluster();
    random.draw();
    long capacity = cluster.capacityMilli();
    long fixed = pods.fixedMilli(objects, cluster.nodes());
    List<Pod> arrivals = settings.get(ScenarioKeys.ORDER).arrange(pods.workload(), random);
    Double inflation = settings.find(ScenarioKeys.INFLATION);
    if (inflation != null && !ScenarioKeys.CLOCK.isMet(settings)) {
      Inflation.check(inflation, capacity, pods.originals());
      arrivals = Inflation.apply(arrivals, pods.originals(), fixed, inflation * capacity, random);
    }
    arrivals = Growth.apply(settings, arrivals, pods.originals());
    for (int i = 0; i < WATCHER_DRAWS; i++) {
      random.draw();
    }
    List<Node> ranked = rank(cluster.nodes(), random);
    Scenario drawn =
        WhatIf.of(settings)
            .apply(
                new Scenario(
                    ranked, pods.residents(), pods.daemons(), arrivals, pods.originals(), fixed));
    List<Pod> daemons = new ArrayList<>(drawn.daemons);
    daemons.addAll(DaemonPods.missing(objects, drawn.nodes));
    // The pods that a what-if displaced find their nodes after the DaemonSet pods.
    daemons.sort(Comparator.comparing(Pod::isOrdinary));
    return drawn.with(
        NodeGroups.after(drawn.nodes, settings), drawn.residents, daemons, drawn.arrivals);
  }

  /** This scenario, with every node's resources changed. */
  public Scenario withNodeTypes(UnaryOperator<NodeType> change) {
    List<Node> changed =
        nodes.stream()
            .map(
                node ->
                    new Node(node.name(), change.apply(node.type()), node.labels(), node.traits()))
            .toList();
    return with(changed, residents, daemons, arrivals);
  }

  /** This scenario, with every pod changed that will need a node. */
  public Scenario withPods(UnaryOperator<Pod> change) {
    UnaryOperator<List<Pod>> all = pods -> pods.stream().map(change).toList();
    return with(nodes, all.apply(residents), all.apply(daemons), all.apply(arrivals));
  }

  Scenario with(List<Node> ranked, List<Pod> staying, List<Pod> first, List<Pod> arriving) {
    return new Scenario(ranked, staying, first, arriving, originals, fixedMilli);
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
