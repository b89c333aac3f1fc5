package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Protections;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.EvictionRule;
import org.jspecify.annotations.Nullable;

/** Goes through the nodes, the most urgent first, and evicts the pod that a rule picks on each. */
final class Evictions {
  private static final Comparator<Turn> MOST_URGENT_FIRST =
      Comparator.comparingDouble(Turn::urgency).reversed().thenComparingInt(Turn::node);

  private final LiveCluster cluster;
  private final EvictionRule rule;
  private final Protections protections;
  private final Predicate<Pod> remade;

  private final PriorityQueue<Turn> turns = new PriorityQueue<>(MOST_URGENT_FIRST);

  private record Turn(int node, double urgency) {}

  private Evictions(
      LiveCluster cluster, EvictionRule rule, Protections protections, Predicate<Pod> remade) {
    this.cluster = cluster;
    this.rule = rule;
    this.protections = protections;
    this.remade = remade;
    for (int node = 0; node < cluster.nodes().size(); node++) {

      offerTurn(node);
    }
  }

  /**
   * The places that the victims had, in the order of eviction.
   *
   * @param remade whether something makes a pod again
   */
  static List<Placement> run(
      Settings settings, Protections protections, Predicate<Pod> remade, Run run) {
    LiveCluster cluster = run.cluster();
    EvictionRule rule = Descheduler.ruleOf(settings.get(PhaseKeys.DESCHEDULER), cluster);
    Evictions evictions = new Evictions(cluster, rule, protections, remade);
    double most = Math.ceil(settings.get(PhaseKeys.EVICTION_RATIO) * cluster.placements().size());
    List<Placement> victims = new ArrayList<>();
    while (victims.size() < most && !evictions.turns.isEmpty()) {
      int node = evictions.turns.remove().node();
      Placement victim = evictions.takeVictim(node);
      if (victim != null) {
        run.stop(victim.task(), Cause.EVICTED);
        victims.add(victim);
        if (rule.revisits()) {
          evictions.offerTurn(node);
        }
      }
    }
    return victims;
  }

  private void offerTurn(int node) {
    double urgency = rule.urgency(cluster.state(node));
    if (urgency > 0) {
      turns.add(new Turn(node, urgency));
    }
  }

  private @Nullable Placement takeVictim(int node) {
    List<Placement> pods = cluster.placementsOn(node);

    pods.removeIf(
        placement -> protections.of(placement.pod(), remade.test(placement.pod())) != null);
    pods.sort(Comparator.comparing(Placement::pod, Pod.BY_NAME));
    NodeState state = cluster.state(node);
    int victim =
        rule.victim(
            state,
            pods.stream()
                .map(
                    each ->
                        new EvictionRule.Candidate(
                            each.pod(), state.without(each.pod().shape(), each.devices())))
                .toList());
    if (victim < 0) {
      return null;
    }
    protections.budgets().evicted(pods.get(victim).pod());
    return pods.get(victim);
  }
}
