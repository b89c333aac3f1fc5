package org.gpusweep.input.kube.kinds;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** KubeRay's RayCluster: a head and groups of workers. */
public record RayCluster(ObjectMeta metadata, RayClusterSpec spec) implements WorkloadKind {
  static final String NAME_LABEL = "ray.io/cluster";

  record RayClusterSpec(
      HeadGroup headGroupSpec, List<WorkerGroup> workerGroupSpecs, boolean suspend) {
    List<PodSet> podSets() {
      List<PodSet> sets = new ArrayList<>();
      sets.add(new PodSet("head", headGroupSpec.template(), 1, Map.of("ray.io/node-type", "head")));
      for (WorkerGroup group : workerGroupSpecs) {
        Map<String, String> labels = Map.of("ray.io/group", group.groupName());
        sets.add(new PodSet(group.groupName(), group.template(), group.wanted(), labels));
      }
      return sets;
    }

    long quorum() {
      return 1 + workerGroupSpecs.stream().mapToLong(WorkerGroup::least).sum();
    }
  }

  record HeadGroup(@Nullable PodTemplateSpec template) {}

  record WorkerGroup(
      String groupName,
      @Nullable Integer replicas,
      @Nullable Integer minReplicas,
      @Nullable Integer maxReplicas,
      @Nullable Integer numOfHosts,
      boolean suspend,
      @Nullable PodTemplateSpec template) {
    long wanted() {
      int count = Math.max(requireNonNullElse(replicas, 0), requireNonNullElse(minReplicas, 0));
      return pods(Math.min(count, requireNonNullElse(maxReplicas, count)));
    }

    long least() {
      return minReplicas == null ? wanted() : pods(minReplicas);
    }

    private long pods(long count) {
      return suspend ? 0 : count * requireNonNullElse(numOfHosts, 1);
    }
  }

  @Override
  public List<PodSet> podSets() {
    return spec.podSets();
  }

  @Override
  public Map<String, String> mark() {
    return Map.of(NAME_LABEL, requireNonNullElse(metadata.getName(), ""));
  }

  @Override
  public long quorum() {
    return spec.quorum();
  }

  @Override
  public boolean suspended() {
    return spec.suspend();
  }

  @Override
  public boolean ended() {
    return false;
  }
}
