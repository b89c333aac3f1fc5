package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JobSet: groups of alike Jobs. */
public record JobSet(ObjectMeta metadata, JobSetSpec spec, ConditionsStatus status)
    implements WorkloadKind {
  static final String NAME_LABEL = "jobset.sigs.k8s.io/jobset-name";

  record JobSetSpec(List<ReplicatedJob> replicatedJobs, boolean suspend) {}

  record ReplicatedJob(
      String name, @Nullable Integer replicas, @Nullable JobTemplateSpec template) {
    PodSet podSet() {
      JobSpec job =
          template == null || template.getSpec() == null ? new JobSpec() : template.getSpec();
      int parallelism = requireNonNullElse(job.getParallelism(), 1);
      long each = Math.min(parallelism, requireNonNullElse(job.getCompletions(), parallelism));
      return new PodSet(
          name,
          job.getTemplate(),
          each * requireNonNullElse(replicas, 1),
          Map.of("jobset.sigs.k8s.io/replicatedjob-name", name));
    }
  }

  @Override
  public List<PodSet> podSets() {
    return spec.replicatedJobs().stream().map(ReplicatedJob::podSet).toList();
  }

  @Override
  public Map<String, String> mark() {
    return Map.of(NAME_LABEL, requireNonNullElse(metadata.getName(), ""));
  }

  @Override
  public boolean delegates() {
    return true;
  }

  @Override
  public boolean suspended() {
    return spec.suspend();
  }

  @Override
  public boolean ended() {
    return status.ended();
  }
}
