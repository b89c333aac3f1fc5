package org.gpusweep.engine.rules.filters;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Holds the pods that share a ResourceClaim to the node on which it is allocated. */
final class SharedClaims extends NamedFilter {
  /** The most pods that one claim can be reserved for. */
  private static final int MAX_USERS = 256;

  private final Map<String, NodeCounts> users = new HashMap<>();

  SharedClaims() {
    super("DynamicResources", Turn.LATE, Scope.CLUSTER);
  }

  private static List<String> sharedBy(Pod pod) {
    DeviceClaims claims = pod.shape().claims();
    return claims == null || !claims.isShared()
        ? List.of()
        : claims.claims().stream()
            .map(DeviceClaims.Claim::sharedAs)
            .filter(name -> !name.isEmpty())
            .toList();
  }

  @Override
  void count(Pod pod, int node, int change) {
    sharedBy(pod)
        .forEach(name -> users.computeIfAbsent(name, first -> new NodeCounts()).add(node, change));
  }

  @Override
  public boolean yields(String reason) {
    return false;
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<NodeCounts> allocated =
        sharedBy(pod).stream()
            .map(users::get)
            .filter(nodes -> nodes != null && nodes.size() > 0)
            .toList();
    if (allocated.isEmpty()) {
      return null;
    }
    if (allocated.stream().anyMatch(nodes -> nodes.count(0) >= MAX_USERS)) {
      return refuse("resourceclaim in use");
    }
    return node ->
        allocated.stream().allMatch(nodes -> nodes.node(0) == node)
            ? null
            : "resourceclaim not available on the node";
  }
}
