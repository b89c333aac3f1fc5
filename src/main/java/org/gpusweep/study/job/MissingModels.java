package org.gpusweep.study.job;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Suggestions;
import org.gpusweep.model.Workload;

/** Warns of pods that allow no GPU model of the cluster, which is as a rule a slip of the pen. */
final class MissingModels {
  private static final int MAX_WARNINGS = 10;

  private final Consumer<String> warn;
  private final Set<Pairing> checked = new HashSet<>();
  private final Set<List<String>> told = new HashSet<>();

  /** Workloads are equal only to themselves, and a job loads each once. */
  private record Pairing(String cluster, List<String> addedModels, Workload workload) {}

  MissingModels(Consumer<String> warn) {
    this.warn = warn;
  }

  /** Reads a workload's pods once for each cluster, however many settings share the two. */
  void check(String cluster, Settings settings) {
    List<String> added =
        NodeGroups.further(settings).stream().map(node -> node.type().gpuModel()).toList();
    for (Workload workload : Simulator.workloadsOf(settings)) {
      if (checked.add(new Pairing(cluster, added, workload))) {
        Set<String> models = new TreeSet<>(added);
        settings.cluster().nodes().forEach(node -> models.add(node.type().gpuModel()));
        models.remove("");
        for (Pod pod : workload.pods()) {
          List<String> allowed = pod.shape().gpuModels();
          if (!allowed.isEmpty() && allowed.stream().noneMatch(models::contains)) {
            allowed.forEach(model -> tell(cluster, model, models));
          }
        }
      }
    }
  }

  private void tell(String cluster, String model, Set<String> models) {
    if (told.size() > MAX_WARNINGS || !told.add(List.of(cluster, model))) {
      return;
    }
    if (told.size() > MAX_WARNINGS) {
      warn.accept("pods ask for more GPU models that are unknown; see the table unplaced");
      return;
    }
    warn.accept(
        (cluster + ": no node suits pods that ask for the ")
            + Suggestions.unknown("GPU model", model, models)
            + (model.matches(".*[,;].*") ? " (join several models with |)" : ""));
  }
}
