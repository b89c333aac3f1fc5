package org.gpusweep.engine.scheduler;

import java.util.List;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/** Holds a pod to the node and devices that the input names for it. */
final class PinFilter implements Filter {
  private static final String NO_ROOM = "node(s) had no room on the pod's gpu-index";

  private final List<Node> nodes;
  private final NodeStates states;

  PinFilter(List<Node> nodes, NodeStates states) {
    this.nodes = nodes;
    this.states = states;
  }

  @Override
  public String name() {
    return "NodeName";
  }

  @Override
  public boolean beforeResources() {
    return true;
  }

  @Override
  public Scope scope() {
    return Scope.NODE;
  }

  @Override
  public boolean yields(String reason) {
    return reason.isEmpty() || reason.equals(NO_ROOM);
  }

  @Override
  public @Nullable Check check(Pod pod) {
    Pin pin = pod.pin();
    if (pin.node().isEmpty() && pin.devices().isEmpty() && !pin.unscheduled()) {
      return null;
    }
    return node -> {
      if (pin.unscheduled()) {
        return "node(s) were not tried, as the snapshot marks the pod unscheduled";
      }
      if (!pin.node().isEmpty() && !pin.node().equals(nodes.get(node).name())) {
        return "node(s) didn't match the requested node name";
      }
      return hasDevices(pod, states.get(node)) ? null : NO_ROOM;
    };
  }

  private static boolean hasDevices(Pod pod, NodeState state) {
    for (int device : pod.pin().devices()) {
      if (device >= state.gpuCount()
          || state.freeMilli(device) < state.sized(pod.shape()).gpuMilli()) {
        return false;
      }
    }
    return true;
  }
}
