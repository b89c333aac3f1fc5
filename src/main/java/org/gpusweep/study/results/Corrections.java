package org.gpusweep.study.results;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.engine.features.preemption.Preemption;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;

/**
 * The corrections to built-in rules since release 0.1.0. A run's id does not change with them, so a
 * folder records how many it was begun with.
 */
public final class Corrections {
  private record Correction(String change, Predicate<Settings> concerns) {}

  /** Folders count these, so a new one goes at the end and none is ever removed. */
  private static final List<Correction> ALL =
      List.of(
          new Correction(
              "without a clock, a gang is now placed whole or not at all", Corrections::hasGangs),
          new Correction(
              "MIG instances and shared GPUs now count as parts of physical GPUs, and controllers, custom workload kinds and quotas decide which pods exist",
              Corrections::readsManifests),
          new Correction(
              "pods from manifests now preempt those of lower priority",
              settings -> settings.get(Preemption.KEY) != Preemption.Mode.NONE),
          new Correction(
              "Kueue's objects and claims for devices now take effect",
              Corrections::readsManifests));

  private Corrections() {}

  static int count() {
    return ALL.size();
  }

  /** What may set such a run apart from the folder's first ones; empty if nothing does. */
  public static Optional<String> warning(Manifest folder, Settings settings) {
    if (folder.corrections() > count()) {
      return Optional.of(
          "the folder was begun by a later gpusweep, whose corrected rules this one lacks");
    }
    String changes =
        ALL.stream()
            .skip(Math.max(0, folder.corrections()))
            .filter(correction -> correction.concerns.test(settings))
            .map(Correction::change)
            .collect(Collectors.joining("; "));
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "rules were corrected after this folder was begun, so its earlier runs may not compare with new ones: "
                + changes
                + ". --overwrite computes all afresh");
  }

  private static boolean hasGangs(Settings settings) {
    return Stream.concat(
            settings.cluster().residents().stream(),
            Simulator.workloadsOf(settings).stream().flatMap(workload -> workload.pods().stream()))
        .anyMatch(pod -> !pod.spec().gang().name().isEmpty());
  }

  private static boolean readsManifests(Settings settings) {
    return settings.cluster().isKubernetes() || settings.values().placesManifests();
  }
}
