package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.jspecify.annotations.Nullable;

/** A TrainingRuntime or ClusterTrainingRuntime: the JobSet that a TrainJob starts from. */
public record TrainingRuntime(ObjectMeta metadata, RuntimeSpec spec) implements CustomObject {
  record RuntimeSpec(MlPolicy mlPolicy, JobSetTemplate template) {}

  record MlPolicy(@Nullable Integer numNodes) {}

  record JobSetTemplate(JobSet.JobSetSpec spec) {}
}
