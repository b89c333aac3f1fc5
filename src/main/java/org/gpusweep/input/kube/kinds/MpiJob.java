package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;

/** Kubeflow's MPIJob: a launcher and workers. */
public record MpiJob(ObjectMeta metadata, MpiSpec spec, ConditionsStatus status)
    implements WorkloadKind {
  record MpiSpec(Map<String, Kubeflow.ReplicaSpec> mpiReplicaSpecs, Kubeflow.RunPolicy runPolicy) {}

  @Override
  public List<PodSet> podSets() {
    return Kubeflow.podSets(spec.mpiReplicaSpecs(), "training.kubeflow.org/job-role");
  }

  @Override
  public Map<String, String> mark() {
    return Kubeflow.mark(metadata);
  }

  @Override
  public long quorum() {
    return requireNonNullElse(spec.runPolicy().schedulingPolicy().minAvailable(), 0);
  }

  @Override
  public boolean suspended() {
    return spec.runPolicy().suspend();
  }

  @Override
  public boolean ended() {
    return status.ended();
  }
}
