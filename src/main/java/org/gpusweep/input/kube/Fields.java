package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.NodeStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The allow-list: the fields of fabric8's model that bear on scheduling. Nothing else is bound, and
 * so nothing else reaches a snapshot. People share snapshots: add no field that holds free text.
 */
final class Fields {
  /** By the name of the class. A {@code *} keeps every field, and a class not listed keeps none. */
  private static final Map<String, Set<String>> KEPT =
      parse(
          """
          ObjectMeta name generateName namespace uid labels annotations ownerReferences
          ObjectMeta creationTimestamp deletionTimestamp
          OwnerReference apiVersion kind name uid controller
          ObjectReference namespace name
          LabelSelector *
          LabelSelectorRequirement *
          Namespace metadata
          Node metadata spec status
          NodeSpec unschedulable taints
          Taint key value effect
          NodeStatus allocatable capacity conditions images
          NodeCondition type status
          ContainerImage names sizeBytes
          Pod metadata spec status
          PodTemplateSpec metadata spec
          PodSpec affinity containers hostNetwork initContainers nodeName nodeSelector overhead
          PodSpec priority priorityClassName resourceClaims resources runtimeClassName schedulerName
          PodSpec schedulingGates securityContext tolerations topologySpreadConstraints volumes
          Container name image imagePullPolicy ports resources restartPolicy
          ContainerPort containerPort hostIP hostPort protocol
          ResourceRequirements limits requests
          PodResourceClaim name
          PodSchedulingGate name
          PodSecurityContext fsGroup fsGroupChangePolicy
          Toleration key operator value effect
          TopologySpreadConstraint *
          Affinity *
          NodeAffinity *
          NodeSelector *
          NodeSelectorTerm *
          NodeSelectorRequirement *
          PreferredSchedulingTerm *
          PodAffinity *
          PodAntiAffinity *
          PodAffinityTerm *
          WeightedPodAffinityTerm *
          Volume name persistentVolumeClaim ephemeral
          Volume awsElasticBlockStore azureDisk gcePersistentDisk iscsi rbd
          PersistentVolumeClaimVolumeSource claimName
          EphemeralVolumeSource volumeClaimTemplate
          PersistentVolumeClaimTemplate metadata spec
          PodStatus phase conditions containerStatuses initContainerStatuses nominatedNodeName
          PodCondition type status reason
          ContainerStatus name resources allocatedResources
          Deployment metadata spec
          DeploymentSpec replicas selector template paused
          ReplicaSet metadata spec
          ReplicaSetSpec replicas selector template
          ReplicationController metadata spec
          ReplicationControllerSpec replicas selector template
          StatefulSet metadata spec
          StatefulSetSpec replicas selector template ordinals podManagementPolicy
          StatefulSetSpec volumeClaimTemplates
          StatefulSetOrdinals start
          DaemonSet metadata spec
          DaemonSetSpec selector template
          Job metadata spec status
          JobSpec parallelism completions suspend template
          JobStatus succeeded conditions
          JobCondition type status
          CronJob metadata spec status
          CronJobSpec suspend jobTemplate
          CronJobStatus active
          JobTemplateSpec spec
          PodDisruptionBudget metadata spec status
          PodDisruptionBudgetSpec minAvailable maxUnavailable selector
          PodDisruptionBudgetStatus disruptionsAllowed observedGeneration
          Service metadata spec
          ServiceSpec selector
          StorageClass metadata provisioner volumeBindingMode allowedTopologies
          TopologySelectorTerm *
          TopologySelectorLabelRequirement *
          PersistentVolumeClaim metadata spec status
          PersistentVolumeClaimSpec accessModes resources selector storageClassName volumeName
          PersistentVolumeClaimStatus phase
          VolumeResourceRequirements requests
          PersistentVolume metadata spec
          PersistentVolumeSpec accessModes capacity claimRef nodeAffinity storageClassName csi
          PersistentVolumeSpec awsElasticBlockStore azureDisk gcePersistentDisk
          CSIPersistentVolumeSource driver
          VolumeNodeAffinity required
          CSINode metadata spec
          CSINodeSpec drivers
          CSINodeDriver name allocatable
          VolumeNodeResources count
          PriorityClass metadata value globalDefault
          RuntimeClass metadata overhead scheduling
          Overhead podFixed
          Scheduling nodeSelector tolerations
          LimitRange metadata spec
          LimitRangeSpec limits
          LimitRangeItem *
          ResourceQuota metadata
          PodGroup metadata spec
          Spec minMember
          """);

  private static final Set<String> ANNOTATIONS =
      Stream.of(
              List.of(GpuRequest.COUNT, GpuRequest.MILLI, GpuRequest.MODEL, GpuRequest.INDEX),
              List.of(GpuRequest.FRACTION, GpuRequest.FRACTION_DEVICES),
              GpuRequest.BY_MEMORY,
              List.of(PodReader.CREATED, PodReader.DELETED, PodReader.UNSCHEDULED),
              List.of(PodReader.MIRROR, PodReader.SOURCE),
              PodTemplate.GANG_ANNOTATIONS,
              List.of(StorageReader.CLASS_ANNOTATION, StorageReader.SELECTED_NODE),
              StorageReader.DEFAULT_MARKS)
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  private Fields() {}

  static boolean keeps(Class<?> type, String field) {
    Set<String> kept = KEPT.getOrDefault(type.getSimpleName(), Set.of());
    return kept.contains(field) || kept.contains("*");
  }

  static boolean keepsAnnotation(String key) {
    return ANNOTATIONS.contains(key);
  }

  /** Whether a field that the model lacks may be a slip: not in what only a cluster writes. */
  static boolean isWrittenByPeople(Class<?> type) {
    String name = type.getSimpleName();
    return KEPT.containsKey(name)
        && (type == NodeStatus.class || !name.endsWith("Status"))
        && !name.endsWith("Condition")
        && type.getPackage() != PodGroup.class.getPackage();
  }

  private static Map<String, Set<String>> parse(String table) {
    Map<String, Set<String>> kept = new HashMap<>();
    table
        .lines()
        .map(line -> List.of(line.split(" ", -1)))
        .forEach(
            words ->
                kept.computeIfAbsent(words.get(0), type -> new HashSet<>())
                    .addAll(words.subList(1, words.size())));
    return Map.copyOf(kept);
  }
}
