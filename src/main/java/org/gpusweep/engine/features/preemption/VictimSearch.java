package org.gpusweep.engine.features.preemption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.scheduler.DryRun;
import org.gpusweep.engine.scheduler.Reasons;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * Finds the node and the victims that kube-scheduler's DefaultPreemption would choose.
 *
 * <p>It keeps the nodes in order of the least that an eviction there could cost, and sorts in only
 * those that have changed. A search goes down that order, and ends at the first node that cannot
 * beat the best so far or has no pod of lower priority.
 */
final class VictimSearch {
  private final LiveCluster cluster;
  private final Allowances allowances;
  private final Nominations nominations;
  private final Occupants[] nodes;
  private final TreeMap<Cost, Occupants> byLeastCost = new TreeMap<>();

  /** The scheduler whose changes have been followed, and how many of them. */
  private Scheduler followed;

  private long seen;

  private record Choice(Cost cost, List<Placement> victims) {}

  VictimSearch(LiveCluster cluster, Allowances allowances, Nominations nominations) {
    this.cluster = cluster;
    this.allowances = allowances;
    this.nominations = nominations;
    nodes = new Occupants[cluster.nodes().size()];
    followed = cluster.scheduler();
    seen = followed.changes();
    Arrays.setAll(nodes, this::enter);
  }

  /** For a pod that fits nowhere; null if no eviction on one node would make it fit. */
  @Nullable Victims choose(Pod pod) {
    catchUp();
    int priority = pod.spec().priority();
    DryRun dry = null;
    Choice best = null;
    for (Occupants node : candidatesFor(pod)) {
      Cost least = node.least;
      if (least == null
          || least.highest() >= priority
          || (best != null && least.compareTo(best.cost) > 0)) {
        break;
      }
      int safe = node.safeFrom(priority);
      // A victim's claims are not taken to go with it.
      if (node.keeping(safe).fits(pod.shape())
          && cluster.state(node.node).canServeClaims(pod.shape())) {
        dry = dry == null ? new DryRun(followed, pod) : dry;
        Choice choice = dry.allows(node.node) ? reprieve(pod, node, safe, dry, best) : null;
        best = choice == null ? best : choice;
      }
    }
    return best == null
        ? null
        : new Victims(pod, best.cost.node(), best.victims, best.cost.violations());
  }

  Occupants on(int node) {
    catchUp();
    return nodes[node];
  }

  /** The second sentence of kube-scheduler's reason, or empty if some node has victims. */
  String whyNot(Pod pod) {
    if (choose(pod) != null) {
      return "";
    }
    DryRun dry = new DryRun(followed, pod);
    BitSet resolvable = dry.resolvable();
    return " preemption: "
        + Reasons.counted(
            nodes.length,
            (reasons, rank) -> {
              Occupants node = nodes[rank];
              int safe = node.safeFrom(pod.spec().priority());
              List<Occupants.Occupant> lower = node.pods.subList(safe, node.pods.size());
              if (!resolvable.get(rank)) {
                reasons.add("Preemption is not helpful for scheduling");
              } else if (lower.isEmpty()) {
                reasons.add("No preemption victims found for incoming pod");
              } else {
                lower.forEach(each -> dry.lift(each.pod(), rank));
                dry.judge(rank, node.keeping(safe), reasons);
                if (reasons.isEmpty() && pod.shape().claims() != null) {
                  reasons.add(Reasons.NO_DEVICES);
                }
                lower.forEach(each -> dry.putBack(each.pod(), rank));
              }
            });
  }

  private Collection<Occupants> candidatesFor(Pod pod) {
    if (pod.pin().node().isEmpty()) {
      return byLeastCost.values();
    }
    int node = followed.rankOf(pod.pin().node());
    return node < 0 ? List.of() : List.of(nodes[node]);
  }

  /**
   * Takes off all pods of lower priority, and puts back each beside which the preemptor still fits:
   * first those that a budget protects, and then the others. Null unless that beats the best.
   */
  private @Nullable Choice reprieve(
      Pod pod, Occupants node, int safe, DryRun dry, @Nullable Choice best) {
    int rank = node.node;
    List<Occupants.Occupant> lower = node.pods.subList(safe, node.pods.size());
    List<Pod> nominees = nominations.before(pod, rank);
    lower.forEach(each -> dry.lift(each.pod(), rank));
    NodeState state = node.keeping(safe);
    boolean hopeful = dry.fits(rank, state, nominees);
    BitSet violating = Allowances.violating(lower);
    List<Placement> victims = new ArrayList<>();
    Cost cost = null;
    for (int turn = violating.isEmpty() ? lower.size() : 0; turn < 2 * lower.size(); turn++) {
      int i = turn % lower.size();
      if (violating.get(i) != turn < lower.size()) {
        continue;
      }
      Occupants.Occupant each = lower.get(i);
      dry.putBack(each.pod(), rank);
      if (!hopeful) {
        continue;
      }
      NodeState with =
          victims.isEmpty() && violating.isEmpty()
              ? node.keeping(safe + i + 1)
              : state.with(each.pod().shape(), each.placement().devices());
      if (dry.fits(rank, with, nominees)) {
        state = with;
      } else {
        dry.lift(each.pod(), rank);
        victims.add(each.placement());
        Cost own = Cost.of(each, violating.get(i), rank);
        cost = cost == null ? own : cost.plus(own);
        hopeful = best == null || cost.compareTo(best.cost) < 0;
      }
    }
    victims.forEach(victim -> dry.putBack(victim.pod(), rank));
    return hopeful && cost != null ? new Choice(cost, victims) : null;
  }

  @SuppressWarnings("ReferenceEquality")
  private void catchUp() {
    if (followed != cluster.scheduler()) {
      followed = cluster.scheduler();
      IntStream.range(0, nodes.length).forEach(this::renew);
    } else if (seen != followed.changes()) {
      followed.changedSince(seen, this::renew);
    }
    seen = followed.changes();
  }

  private void renew(int node) {
    Occupants old = nodes[node];
    allowances.count(old, -1);
    if (old.least != null) {
      byLeastCost.remove(old.least);
    }
    nodes[node] = enter(node);
  }

  private Occupants enter(int node) {
    Occupants occupants = new Occupants(node, cluster, allowances);
    allowances.count(occupants, 1);
    if (occupants.least != null) {
      byLeastCost.put(occupants.least, occupants);
    }
    return occupants;
  }
}
