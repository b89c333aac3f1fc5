package org.gpusweep.scheduler;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;

/** Says why a pod fits no node, in kube-scheduler's form. */
public final class Reasons {
  private final Scheduler scheduler;

  public Reasons(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** The reason, for a pod that fits no node as the cluster now is. */
  public String of(Pod pod) {
    PodShape shape = pod.shape();
    List<Filter.Check> checks = Checks.of(scheduler.profile().filters(), pod);
    Map<String, Integer> counts = new TreeMap<>();
    int nodes = scheduler.nodes().size();
    for (int node = 0; node < nodes; node++) {
      NodeState state = scheduler.state(node);
      for (Filter.Check check : checks) {
        String rejected = check.reject(node);
        if (rejected != null) {
          counts.merge(rejected, 1, Integer::sum);
        }
      }
      if (shape.cpuMilli() > state.freeCpuMilli()) {
        counts.merge("Insufficient cpu", 1, Integer::sum);
      }
      if (shape.memoryBytes() > state.freeMemoryBytes()) {
        counts.merge("Insufficient memory", 1, Integer::sum);
      }
      if (!shape.accepts(state.type())
          || !state.hasDevicesFor(shape.gpuCount(), shape.gpuMilli())) {
        counts.merge("Insufficient gpu", 1, Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey())
        .sorted()
        .collect(Collectors.joining(", ", "0/" + nodes + " nodes are available: ", "."));
  }
}
