package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gpusweep.engine.core.Event;
import org.gpusweep.engine.core.Observer;
import org.gpusweep.engine.simulation.Keep;
import org.gpusweep.engine.simulation.Result;
import org.gpusweep.model.NodeState;

/**
 * Finds the count beyond which added nodes stay empty while some pod still has no place. Equal
 * empty nodes get equal scores and the first of them wins, so further ones change nothing. That
 * fails for a policy that draws lots or counts nodes, so it is believed only if the run with one
 * spare node and the run with the most make the very same decisions.
 */
final class Plateau {
  private Plateau() {}

  /** The bound, tightened if this seed has such a count below {@code maxAdded}. */
  static Bound tighten(Attempt trial, Bound bound, int maxAdded) {
    if (!bound.allows(maxAdded) || trial.placesEveryPod(maxAdded)) {
      return bound;
    }
    Result most = trial.run(maxAdded, Set.of(Keep.PLACEMENTS, Keep.NODES), Observer.NONE);
    Set<String> used = new HashSet<>();
    most.events().stream().filter(e -> e.pod().isOrdinary()).forEach(e -> used.add(e.node()));
    int existing = most.nodes().size() - maxAdded;
    int needed = maxAdded;
    while (needed > 0 && !used.contains(most.nodes().get(existing + needed - 1).node().name())) {
      needed--;
    }
    if (needed + 1 >= maxAdded) {
      return bound;
    }
    Result spare = trial.run(needed + 1, Set.of(Keep.PLACEMENTS), Observer.NONE);
    Optional<Event> unplaced = Attempt.unplacedIn(spare).stream().findFirst();
    if (unplaced.isEmpty() || !decisions(spare).equals(decisions(most))) {
      return bound;
    }
    String reason =
        ("this policy uses no more than " + needed + " new nodes, and with seed ")
            + (trial.settings().seed() + " still leaves pod ")
            + (Obstacles.nameOf(unplaced.get().pod()) + " unplaced: " + unplaced.get().reason());
    NodeState unused = most.nodes().get(most.nodes().size() - 1).state();
    List<String> lacking = Obstacles.shortages(unplaced.get().pod().shape(), unused);
    String cause = lacking.isEmpty() ? "" : " It cannot use a new node: " + lacking.get(0) + ".";
    return new Bound(bound.least(), needed, reason + cause);
  }

  /** Leaves out clones, whose number grows with the cluster, and each node's own pods. */
  private static List<Object> decisions(Result result) {
    List<Object> decisions = new ArrayList<>();
    for (Event event : result.events()) {
      if (event.pod().isOrdinary() && !Attempt.isProbe(event.phase())) {
        decisions.add(List.of(event.kind(), event.pod().name(), event.node(), event.devices()));
      }
    }
    return decisions;
  }
}
