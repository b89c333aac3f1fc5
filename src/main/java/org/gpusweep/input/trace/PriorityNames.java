package org.gpusweep.input.trace;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PriorityLevel;
import org.gpusweep.model.Startup;
import org.gpusweep.model.Suggestions;
import org.gpusweep.model.Workload;

/** Gives a trace's pods the values of the cluster's PriorityClasses that they name. */
public final class PriorityNames {
  /** A trace is read before its cluster is known, so the name waits in a label. */
  private static final String LABEL = TraceColumn.PRIORITY_CLASS.header;

  private PriorityNames() {}

  /** The plain spec of a pod that names this class, or none. */
  static PodSpec specOf(String name) {
    return name.isEmpty()
        ? PodSpec.PLAIN
        : new PodSpec(
            "",
            Map.of(LABEL, name),
            PodSpec.Role.ORDINARY,
            0,
            PodRules.NONE,
            Gang.NONE,
            Startup.NONE);
  }

  /** A pod's own priority stands unless it is 0. The same workload if no pod names a class. */
  public static Workload resolve(Workload trace, Map<String, PriorityLevel> classes, String file) {
    if (trace.asListed().stream().allMatch(pod -> pod.labels().isEmpty())) {
      return trace;
    }
    if (classes.isEmpty()) {
      List<String> warnings = new ArrayList<>(trace.warnings());
      warnings.add(LABEL + ": the cluster has no PriorityClass, so these names give no priority");
      return new Workload(trace.asListed(), trace.objects(), warnings);
    }
    IdentityHashMap<PodSpec, PodSpec> specs = new IdentityHashMap<>();
    List<Pod> pods = new ArrayList<>();
    for (Pod pod : trace.asListed()) {
      PodSpec spec = specs.computeIfAbsent(pod.spec(), given -> resolve(pod, classes, file));
      pods.add(new Pod(pod.name(), pod.shape(), spec, pod.times(), pod.pin()));
    }
    return new Workload(pods, trace.objects(), trace.warnings());
  }

  private static PodSpec resolve(Pod pod, Map<String, PriorityLevel> classes, String file) {
    PodSpec spec = pod.spec();
    String name = pod.labels().get(LABEL);
    if (name == null) {
      return spec;
    }
    PriorityLevel level = classes.get(name);
    if (level == null) {
      throw new InputException(
          file
              + ": pod "
              + pod.name()
              + ": "
              + LABEL
              + ": "
              + Suggestions.unknown("PriorityClass", name, new TreeSet<>(classes.keySet())));
    }
    return spec.withPriority(spec.priority() == 0 ? level.value() : spec.priority())
        .withDisruption(new Disruption(level.preempts(), true, spec.disruption().graceMs(), ""));
  }
}
