package org.gpusweep.engine.core;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** The rules that bind whoever moves pods by choice, for the cluster as it stands. */
public final class Protections {
  private final Budgets budgets;
  private final Map<String, Integer> gangSizes = new HashMap<>();

  /** Unplaced pods count against their budgets. */
  public Protections(LiveCluster cluster, List<Pod> unplaced) {
    budgets = new Budgets(cluster, unplaced);
    cluster
        .placements()
        .forEach(each -> gangSizes.merge(each.pod().spec().gang().name(), 1, Integer::sum));
  }

  public Budgets budgets() {
    return budgets;
  }

  /** Null if the pod may be evicted now. */
  public @Nullable Protection of(Pod pod) {
    return of(pod, pod.spec().disruption().remade());
  }

  /** The same, where the caller knows better whether the pod would be made again. */
  public @Nullable Protection of(Pod pod, boolean remade) {
    if (!pod.isMovable()) {
      return pod.isOrdinary() ? Protection.TERMINATING : Protection.OF_NODE;
    }
    if (!pod.spec().disruption().keptBy().isEmpty()) {
      return Protection.ASKS;
    }
    if (!remade) {
      return Protection.NOT_REMADE;
    }
    if (isInGang(pod)) {
      return Protection.GANG;
    }
    return budgets.allowEvicting(pod) ? null : Protection.BUDGET;
  }

  /** Volcano gives every pod a group, and one that is alone in it holds up no other. */
  public boolean isInGang(Pod pod) {
    Gang gang = pod.spec().gang();
    return !gang.name().isEmpty()
        && (gang.minMember() > 1 || gangSizes.getOrDefault(gang.name(), 0) > 1);
  }
}
