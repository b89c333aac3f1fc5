package org.gpusweep.engine.rules.filters;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.model.HostPort;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Keeps a pod off the nodes where one of its host ports is taken. */
final class HostPorts extends NamedFilter {
  /** By port number, and then by address and protocol. */
  private final Map<Integer, Map<HostPort, NodeCounts>> taken = new HashMap<>();

  HostPorts() {
    super("NodePorts", Turn.EARLY, Scope.NODE);
  }

  @Override
  void count(Pod pod, int node, int change) {
    for (HostPort port : pod.spec().rules().hostPorts()) {
      taken
          .computeIfAbsent(port.port(), number -> new HashMap<>())
          .computeIfAbsent(port, same -> new NodeCounts())
          .add(node, change);
    }
  }

  @Override
  public @Nullable Check check(Pod pod) {
    List<HostPort> wanted = pod.spec().rules().hostPorts();
    if (wanted.isEmpty()) {
      return null;
    }
    BitSet busy = new BitSet();
    for (HostPort port : wanted) {
      for (var use : taken.getOrDefault(port.port(), Map.of()).entrySet()) {
        if (use.getKey().conflictsWith(port)) {
          NodeCounts nodes = use.getValue();
          for (int i = nodes.size() - 1; i >= 0; i--) {
            busy.set(nodes.node(i));
          }
        }
      }
    }
    return node ->
        busy.get(node) ? "node(s) didn't have free ports for the requested pod ports" : null;
  }
}
