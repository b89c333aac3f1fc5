package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Volcano's Job: tasks of alike pods. */
public record VolcanoJob(ObjectMeta metadata, VolcanoSpec spec, VolcanoStatus status)
    implements WorkloadKind {
  private static final List<String> ENDS =
      List.of(
          "Aborting", "Aborted", "Completing", "Completed", "Terminating", "Terminated", "Failed");

  record VolcanoSpec(List<VolcanoTask> tasks, @Nullable Integer minAvailable) {}

  record VolcanoTask(
      String name,
      @Nullable Integer replicas,
      @Nullable Integer minAvailable,
      @Nullable PodTemplateSpec template) {
    int count() {
      return requireNonNullElse(replicas, 0);
    }
  }

  record VolcanoStatus(PhaseStatus state) {}

  record PhaseStatus(String phase) {}

  @Override
  public List<PodSet> podSets() {
    List<PodSet> sets = new ArrayList<>();
    for (VolcanoTask task : spec.tasks()) {
      String name = task.name().isEmpty() ? "default" + sets.size() : task.name();
      sets.add(
          new PodSet(name, task.template(), task.count(), Map.of("volcano.sh/task-spec", name)));
    }
    return sets;
  }

  @Override
  public Map<String, String> mark() {
    return Map.of("volcano.sh/job-name", requireNonNullElse(metadata.getName(), ""));
  }

  @Override
  public long quorum() {
    int given = requireNonNullElse(spec.minAvailable(), 0);
    return given > 0
        ? given
        : spec.tasks().stream()
            .mapToLong(task -> requireNonNullElse(task.minAvailable(), task.count()))
            .sum();
  }

  @Override
  public boolean suspended() {
    return false;
  }

  @Override
  public boolean ended() {
    return ENDS.contains(status.state().phase());
  }
}
