package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kubeflow's TrainJob: the Jobs of a runtime, with the trainer's size and resources changed. */
public record TrainJob(ObjectMeta metadata, TrainSpec spec, ConditionsStatus status)
    implements WorkloadKind {
  private static final String STEP_LABEL = "trainer.kubeflow.org/trainjob-ancestor-step";

  record TrainSpec(RuntimeRef runtimeRef, Trainer trainer, boolean suspend) {}

  record RuntimeRef(String name, String kind) {}

  record Trainer(
      @Nullable Integer numNodes, String image, @Nullable ResourceRequirements resourcesPerNode) {}

  public String runtimeName() {
    return spec.runtimeRef().name();
  }

  /** Whether it names a TrainingRuntime of its own namespace, and not one of the cluster. */
  public boolean hasOwnRuntime() {
    return spec.runtimeRef().kind().equals("TrainingRuntime");
  }

  /** None, as they come from its runtime. */
  @Override
  public List<PodSet> podSets() {
    return List.of();
  }

  public List<PodSet> podSets(TrainingRuntime runtime) {
    List<PodSet> sets = new ArrayList<>();
    for (JobSet.ReplicatedJob job : runtime.spec().template().spec().replicatedJobs()) {
      ObjectMeta its = job.template() == null ? null : job.template().getMetadata();
      boolean trains = its != null && "trainer".equals(its.getLabels().get(STEP_LABEL));
      sets.add(trains ? trainer(job.podSet(), runtime) : job.podSet());
    }
    return sets;
  }

  private PodSet trainer(PodSet given, TrainingRuntime runtime) {
    Trainer trainer = spec.trainer();
    // Other TrainJobs share the runtime, so this one changes a copy.
    PodTemplateSpec template = new PodTemplateSpecBuilder(given.template()).build();
    List<Container> containers =
        template.getSpec() == null ? List.of() : template.getSpec().getContainers();
    for (Container container : containers) {
      if ("node".equals(container.getName()) || containers.size() == 1) {
        container.setImage(trainer.image().isEmpty() ? container.getImage() : trainer.image());
        if (trainer.resourcesPerNode() != null) {
          container.setResources(trainer.resourcesPerNode());
        }
      }
    }
    Integer nodes =
        trainer.numNodes() != null ? trainer.numNodes() : runtime.spec().mlPolicy().numNodes();
    return new PodSet(
        given.name(), template, nodes != null ? nodes : given.count(), given.labels());
  }

  /** Its JobSet has its name. */
  @Override
  public Map<String, String> mark() {
    return Map.of(JobSet.NAME_LABEL, requireNonNullElse(metadata.getName(), ""));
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
