package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kueue's own objects, in {@code v1beta1} and {@code v1beta2}. */
public interface Kueue extends CustomObject {
  String VERSION = "kueue.x-k8s.io/v1beta2";

  /** A ClusterQueue or a Cohort. */
  record QuotaObject(ObjectMeta metadata, QuotaSpec spec) implements Kueue {}

  /** The versions and kinds have four names for the cohort above. */
  record QuotaSpec(
      String cohortName,
      String cohort,
      String parentName,
      String parent,
      List<ResourceGroup> resourceGroups,
      FairSharing fairSharing,
      @Nullable LabelSelector namespaceSelector,
      String queueingStrategy,
      String stopPolicy,
      QueuePreemption preemption,
      FlavorFungibility flavorFungibility) {}

  /** Resources that come from one flavor. */
  record ResourceGroup(List<String> coveredResources, List<FlavorQuotas> flavors) {}

  /** One flavor of a group. */
  record FlavorQuotas(String name, List<ResourceQuotas> resources) {}

  /** One resource of a flavor. */
  record ResourceQuotas(
      String name,
      @Nullable Quantity nominalQuota,
      @Nullable Quantity borrowingLimit,
      @Nullable Quantity lendingLimit) {}

  /** A queue's weight. */
  record FairSharing(@Nullable Quantity weight) {}

  /** Whom a queue's workloads may evict. */
  record QueuePreemption(
      String withinClusterQueue,
      String reclaimWithinCohort,
      BorrowWithinCohort borrowWithinCohort) {}

  /** Whom they may evict while they borrow. */
  record BorrowWithinCohort(String policy, @Nullable Integer maxPriorityThreshold) {}

  /** When the scan of flavors ends. */
  record FlavorFungibility(String whenCanBorrow, String whenCanPreempt, String preference) {}

  /** A LocalQueue. */
  record LocalQueue(ObjectMeta metadata, LocalQueueSpec spec) implements Kueue {}

  /** What is read of it. */
  record LocalQueueSpec(String clusterQueue, String stopPolicy) {}

  /** A ResourceFlavor. */
  record ResourceFlavor(ObjectMeta metadata, FlavorSpec spec) implements Kueue {}

  /** What is read of it. */
  record FlavorSpec(
      Map<String, String> nodeLabels,
      List<Taint> nodeTaints,
      List<Toleration> tolerations,
      String topologyName) {}

  /** A Topology. */
  record Topology(ObjectMeta metadata, TopologySpec spec) implements Kueue {}

  /** Its levels, from the widest down. */
  record TopologySpec(List<TopologyLevel> levels) {}

  /** One of them. */
  record TopologyLevel(String nodeLabel) {}

  /** A WorkloadPriorityClass. */
  record WorkloadPriority(ObjectMeta metadata, @Nullable Integer value) implements Kueue {}

  /** A Workload: Kueue's record of a job. The pods are read from the job itself. */
  record WorkloadRecord(ObjectMeta metadata, WorkloadSpec spec, WorkloadStatus status)
      implements Kueue {}

  /** What is read of its spec. */
  record WorkloadSpec(String queueName, @Nullable Integer priority, @Nullable Boolean active) {}

  /** What is read of its status. */
  record WorkloadStatus(AdmissionStatus admission, List<WorkloadCondition> conditions) {}

  /** The queue is empty unless the workload holds quota. */
  record AdmissionStatus(String clusterQueue, List<PodSetStatus> podSetAssignments) {}

  /** Both are by resource. */
  record PodSetStatus(Map<String, String> flavors, Map<String, Quantity> resourceUsage) {}

  /** One of its conditions. */
  record WorkloadCondition(String type, String status, String lastTransitionTime) {}
}
