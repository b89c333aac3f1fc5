package org.gpusweep.engine.rules.filters;

import java.util.HashMap;
import java.util.Map;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Storage;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Lets one pod at a time use a {@code ReadWriteOncePod} claim. */
final class SinglePodClaims extends ClaimFilter {
  private static final String MODE = "ReadWriteOncePod";
  private static final String IN_USE =
      "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already"
          + " in-use by another pod";

  private final Map<String, Integer> users = new HashMap<>();

  SinglePodClaims(PluginContext context) {
    super("VolumeRestrictions", Scope.CLUSTER, context);
  }

  @Override
  void count(Pod pod, int node, int change) {
    for (Storage.Claim claim : claimsOf(pod)) {
      if (claim.accessModes().contains(MODE)) {
        users.merge(claim.key(), change, (a, b) -> a + b == 0 ? null : a + b);
      }
    }
  }

  @Override
  public @Nullable Check check(Pod pod) {
    for (Storage.Claim claim : claimsOf(pod)) {
      if (users.containsKey(claim.key())) {
        return node -> IN_USE;
      }
    }
    return null;
  }
}
