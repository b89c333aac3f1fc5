package org.gpusweep.engine.features.phases;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.features.placements.Event;
import org.gpusweep.engine.features.placements.Placements;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.model.Gang;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Startup;
import org.gpusweep.testing.Results;
import org.gpusweep.testing.Setup;

/** Shorthand for the tests of this package. */
final class Runs {
  static final Simulator SIMULATOR = new Simulator(Registry.builtIn());

  private Runs() {}

  static Result run(Setup settings) {
    return SIMULATOR.run(settings.build(), Results.ALL);
  }

  static Node node(String name, long cpuMilli, int gpus) {
    NodeType type = NodeType.of(cpuMilli, 64L << 30, gpus, "T4");
    return new Node(name, type, Map.of(NodeTraits.HOSTNAME, name), NodeTraits.NONE);
  }

  static Pod pod(String name, long cpuMilli, int gpuMilli) {
    return Pod.of(name, PodShape.of(cpuMilli, 0, gpuMilli == 0 ? 0 : 1, gpuMilli));
  }

  static Pod bound(Pod pod, String node) {
    return new Pod(pod.name(), pod.shape(), pod.spec(), pod.times(), Pin.to(node));
  }

  static Pod with(Pod pod, PodSpec spec) {
    return new Pod(pod.name(), pod.shape(), spec, PodTimes.NONE, pod.pin());
  }

  static PodSpec spec(PodSpec.Role role, Map<String, String> labels) {
    return new PodSpec("ml", labels, role, 0, PodRules.NONE, Gang.NONE, Startup.NONE);
  }

  /** The names of the pods that had an event in the phase, in order. */
  static List<String> podsIn(String phase, Result result) {
    return result.rows(Placements.TABLE).stream()
        .filter(event -> event.phase().equals(phase))
        .map(Event::pod)
        .map(Pod::name)
        .toList();
  }
}
