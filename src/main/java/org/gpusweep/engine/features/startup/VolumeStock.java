package org.gpusweep.engine.features.startup;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;

/** The volumes that need no provisioning: released ones by zone, and claims that have one. */
final class VolumeStock {
  private static final List<String> ZONE_LABELS =
      List.of(NodeTraits.ZONE, "failure-domain.beta.kubernetes.io/zone");

  private final boolean reuse;
  private final int[] zoneOfNode;
  private final long[] released;
  private final Set<String> provisionedClaims = new HashSet<>();

  VolumeStock(Settings settings, List<Node> nodes) {
    reuse = settings.get(StartupKeys.REUSE);
    zoneOfNode = new int[nodes.size()];
    Map<String, Integer> zones = new HashMap<>();
    for (int node = 0; node < nodes.size(); node++) {
      zoneOfNode[node] = zones.computeIfAbsent(zoneOf(nodes.get(node)), zone -> zones.size());
    }
    released = new long[zones.size()];
    Arrays.fill(released, reuse ? settings.get(StartupKeys.RELEASED) : 0);
  }

  /** Takes what the node's zone has for the pod's own volumes, and says how many those are. */
  int take(StartupWork needs, int node) {
    int taken = (int) Math.min(needs.ownVolumes(), released[zoneOfNode[node]]);
    released[zoneOfNode[node]] -= taken;
    return taken;
  }

  boolean hasClaimsOf(StartupWork needs) {
    return provisionedClaims.containsAll(needs.unboundClaims());
  }

  void provisioned(StartupWork needs) {
    provisionedClaims.addAll(needs.unboundClaims());
  }

  void release(int volumes, int node) {
    released[zoneOfNode[node]] += reuse ? volumes : 0;
  }

  /** Nodes without a zone label form one zone. */
  private static String zoneOf(Node node) {
    return ZONE_LABELS.stream()
        .map(node.labels()::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
  }
}
