package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What PyTorchJob and MPIJob have in common. */
final class Kubeflow {
  private Kubeflow() {}

  record ReplicaSpec(@Nullable Integer replicas, @Nullable PodTemplateSpec template) {}

  record RunPolicy(boolean suspend, SchedulingPolicy schedulingPolicy) {}

  record SchedulingPolicy(@Nullable Integer minAvailable) {}

  static Map<String, String> mark(ObjectMeta metadata) {
    return Map.of("training.kubeflow.org/job-name", requireNonNullElse(metadata.getName(), ""));
  }

  /**
   * One set for each role, such as Master and Worker.
   *
   * @param roleLabel the label under which the controller gives a pod its role, in lower case
   */
  static List<PodSet> podSets(Map<String, ReplicaSpec> roles, String roleLabel) {
    List<PodSet> sets = new ArrayList<>();
    roles.forEach(
        (role, spec) -> {
          String name = role.toLowerCase(Locale.ROOT);
          int count = requireNonNullElse(spec.replicas(), 1);
          sets.add(new PodSet(name, spec.template(), count, Map.of(roleLabel, name)));
        });
    return sets;
  }
}
