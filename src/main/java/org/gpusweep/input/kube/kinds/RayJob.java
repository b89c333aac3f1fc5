package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** KubeRay's RayJob: a RayCluster, unless it selects one, and a pod that submits the work. */
public record RayJob(ObjectMeta metadata, RayJobSpec spec, RayJobStatus status)
    implements WorkloadKind {
  record RayJobSpec(
      RayCluster.RayClusterSpec rayClusterSpec,
      Map<String, String> clusterSelector,
      String submissionMode,
      @Nullable PodTemplateSpec submitterPodTemplate,
      boolean suspend) {}

  record RayJobStatus(String jobDeploymentStatus, String rayClusterName) {}

  @Override
  public List<PodSet> podSets() {
    List<PodSet> sets = new ArrayList<>();
    if (spec.clusterSelector().isEmpty()) {
      sets.addAll(spec.rayClusterSpec().podSets());
    }
    boolean submitted = status.jobDeploymentStatus().equals("Running");
    if (!submitted && List.of("", "K8sJobMode").contains(spec.submissionMode())) {
      PodTemplateSpec template = requireNonNullElse(spec.submitterPodTemplate(), usualSubmitter());
      sets.add(new PodSet("submitter", template, 1, Map.of("job-name", name())));
    }
    return sets;
  }

  private static PodTemplateSpec usualSubmitter() {
    ResourceRequirements resources = new ResourceRequirements();
    resources.setRequests(
        Map.of("cpu", new Quantity("500m", ""), "memory", new Quantity("200Mi", "")));
    resources.setLimits(Map.of("cpu", new Quantity("1", ""), "memory", new Quantity("1Gi", "")));
    Container container = new Container();
    container.setResources(resources);
    var pod = new io.fabric8.kubernetes.api.model.PodSpec();
    pod.setContainers(List.of(container));
    return new PodTemplateSpec(new ObjectMeta(), pod);
  }

  private String name() {
    return requireNonNullElse(metadata.getName(), "");
  }

  @Override
  public Map<String, String> mark() {
    boolean own = spec.clusterSelector().isEmpty() && !status.rayClusterName().isEmpty();
    return Map.of(RayCluster.NAME_LABEL, own ? status.rayClusterName() : name());
  }

  @Override
  public long quorum() {
    return spec.rayClusterSpec().quorum();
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
    return List.of("Complete", "Failed", "ValidationFailed").contains(status.jobDeploymentStatus());
  }
}
