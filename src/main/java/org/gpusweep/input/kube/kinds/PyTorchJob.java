package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kubeflow's PyTorchJob: a master and workers. */
public record PyTorchJob(ObjectMeta metadata, PyTorchSpec spec, ConditionsStatus status)
    implements WorkloadKind {
  record PyTorchSpec(
      Map<String, Kubeflow.ReplicaSpec> pytorchReplicaSpecs,
      Kubeflow.RunPolicy runPolicy,
      ElasticPolicy elasticPolicy) {}

  record ElasticPolicy(@Nullable Integer minReplicas) {}

  @Override
  public List<PodSet> podSets() {
    return Kubeflow.podSets(spec.pytorchReplicaSpecs(), "training.kubeflow.org/replica-type");
  }

  @Override
  public Map<String, String> mark() {
    return Kubeflow.mark(metadata);
  }

  @Override
  public long quorum() {
    int elastic = requireNonNullElse(spec.elasticPolicy().minReplicas(), 0);
    return requireNonNullElse(spec.runPolicy().schedulingPolicy().minAvailable(), elastic);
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
