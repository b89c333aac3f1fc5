package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.model.NodeState;

/**
 * Finds the count beyond which added nodes stay empty while some pod still has no place. Equal
 * empty nodes get equal scores and the first of them wins, so further ones change nothing. That
 * fails for a policy that draws lots or counts nodes, so it is believed only if the run with one
 * spare node and the run with the most make the very same decisions.
 */
final class Saturation {
  private Saturation() {}

  /** The bound, tightened if this seed has such a count below {@code maxAdded}. */
  static Bound tighten(Attempt attempt, Bound bound, int maxAdded) {
    if (!bound.allows(maxAdded) || attempt.placesEveryPod(maxAdded)) {
      return bound;
    }
    Result most = attempt.run(maxAdded, Set.of(Placements.TABLE.name(), NodeMap.TABLE.name()));
    Set<String> used = new HashSet<>();
    most.rows(Placements.TABLE).stream()
        .filter(e -> e.pod().isOrdinary())
        .forEach(e -> used.add(e.node()));
    int existing = most.rows(NodeMap.TABLE).size() - maxAdded;
    int needed = maxAdded;
    while (needed > 0
        && !used.contains(most.rows(NodeMap.TABLE).get(existing + needed - 1).node().name())) {
      needed--;
    }
    if (needed + 1 >= maxAdded) {
      return bound;
    }
    Result spare = attempt.run(needed + 1, Set.of(Placements.TABLE.name()));
    Optional<Event> unplaced = Attempt.unplacedIn(spare).stream().findFirst();
    if (unplaced.isEmpty() || !decisions(spare).equals(decisions(most))) {
      return bound;
    }
    String reason =
        ("this policy uses no more than " + needed + " new nodes, and with seed ")
            + (attempt.seed() + " still leaves pod ")
            + (unplaced.get().pod().fullName() + " unplaced: " + unplaced.get().reason());
    NodeState unused = most.rows(NodeMap.TABLE).get(most.rows(NodeMap.TABLE).size() - 1).state();
    List<String> lacking = Obstacles.shortages(unplaced.get().pod().shape(), unused);
    String cause = lacking.isEmpty() ? "" : " It cannot use a new node: " + lacking.get(0) + ".";
    return new Bound(bound.least(), needed, reason + cause);
  }

  /** Leaves out clones, whose number grows with the cluster, and each node's own pods. */
  private static List<Object> decisions(Result result) {
    List<Object> decisions = new ArrayList<>();
    for (Event event : result.rows(Placements.TABLE)) {
      if (event.pod().isOrdinary() && !Attempt.isProbe(event.phase())) {
        decisions.add(List.of(event.kind(), event.pod().name(), event.node(), event.devices()));
      }
    }
    return decisions;
  }
}
