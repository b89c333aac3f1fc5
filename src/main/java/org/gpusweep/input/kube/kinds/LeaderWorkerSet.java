package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A LeaderWorkerSet: separate gangs, each of a leader and its workers. */
public record LeaderWorkerSet(ObjectMeta metadata, LeaderWorkerSpec spec) implements WorkloadKind {
  private static final String LABELS = "leaderworkerset.sigs.k8s.io/";

  record LeaderWorkerSpec(@Nullable Integer replicas, GroupTemplate leaderWorkerTemplate) {}

  record GroupTemplate(
      @Nullable Integer size,
      @Nullable PodTemplateSpec leaderTemplate,
      @Nullable PodTemplateSpec workerTemplate) {}

  @Override
  public List<PodSet> podSets() {
    GroupTemplate group = spec.leaderWorkerTemplate();
    PodTemplateSpec leader =
        group.leaderTemplate() != null ? group.leaderTemplate() : group.workerTemplate();
    return List.of(
        new PodSet("leader", leader, 1, Map.of(LABELS + "worker-index", "0")),
        new PodSet(
            "worker", group.workerTemplate(), requireNonNullElse(group.size(), 1) - 1L, Map.of()));
  }

  @Override
  public Map<String, String> mark() {
    return Map.of(LABELS + "name", requireNonNullElse(metadata.getName(), ""));
  }

  @Override
  public int groups() {
    return requireNonNullElse(spec.replicas(), 1);
  }

  @Override
  public String groupLabel() {
    return LABELS + "group-index";
  }

  @Override
  public boolean suspended() {
    return false;
  }

  @Override
  public boolean ended() {
    return false;
  }
}
