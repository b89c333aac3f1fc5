package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.NodeStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Tree;

/**
 * What becomes of each field of an object. It is kept, or it is harmless, or it gets a warning.
 * Only kept fields are bound, and so only they reach a snapshot. People share snapshots: keep no
 * field that holds free text.
 */
final class Fields {
  /** By the name of the class. A {@code *} keeps every field, and a class not listed keeps none. */
  private static final Map<String, Set<String>> KEPT =
      table(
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
          PodSpec activeDeadlineSeconds preemptionPolicy terminationGracePeriodSeconds
          PodSpec affinity containers hostNetwork initContainers nodeName nodeSelector overhead
          PodSpec priority priorityClassName resourceClaims resources runtimeClassName schedulerName
          PodSpec schedulingGates securityContext tolerations topologySpreadConstraints volumes
          Container name image imagePullPolicy ports resources restartPolicy
          ContainerPort containerPort hostIP hostPort protocol
          ResourceRequirements limits requests
          PodResourceClaim name resourceClaimName resourceClaimTemplateName
          PodResourceClaimStatus name resourceClaimName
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
          PodStatus startTime resourceClaimStatuses
          PodCondition type status reason
          ContainerStatus name resources allocatedResources
          Deployment metadata spec
          DeploymentSpec replicas selector template paused strategy
          DeploymentStrategy *
          RollingUpdateDeployment *
          ReplicaSet metadata spec status
          ReplicaSetStatus availableReplicas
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
          JobSpec parallelism completions suspend template completionMode managedBy backoffLimit
          JobSpec podReplacementPolicy podFailurePolicy activeDeadlineSeconds maxFailedIndexes
          PodFailurePolicy
          JobStatus succeeded failed conditions completedIndexes failedIndexes startTime
          JobCondition type status
          CronJob metadata spec status
          CronJobSpec suspend jobTemplate
          CronJobStatus active lastScheduleTime
          JobTemplateSpec metadata spec
          PodDisruptionBudget metadata spec status
          PodDisruptionBudgetSpec minAvailable maxUnavailable selector
          PodDisruptionBudgetStatus disruptedPods disruptionsAllowed observedGeneration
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
          CSIDriver metadata spec
          CSIDriverSpec storageCapacity
          CSIStorageCapacity metadata capacity maximumVolumeSize nodeTopology storageClassName
          PriorityClass metadata value globalDefault preemptionPolicy
          RuntimeClass metadata overhead scheduling
          Overhead podFixed
          Scheduling nodeSelector tolerations
          LimitRange metadata spec
          LimitRangeSpec limits
          LimitRangeItem *
          ResourceQuota metadata spec status
          ResourceQuotaSpec *
          ResourceQuotaStatus used
          ScopeSelector *
          ScopedResourceSelectorRequirement *
          """);

  /**
   * Fields that change neither which pods exist nor where they go. A {@code *} stands for all that
   * the class has beside those kept, and {@code field=value} for one value.
   */
  private static final Map<String, Set<String>> HARMLESS =
      table(
          """
          ObjectMeta *
          OwnerReference *
          ObjectReference *
          Namespace spec
          NodeSpec configSource externalID podCIDR podCIDRs providerID
          Taint timeAdded
          NodeStatus *
          PodSpec automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks
          PodSpec ephemeralContainers hostAliases hostIPC hostPID hostUsers hostname
          PodSpec imagePullSecrets os readinessGates restartPolicy serviceAccount
          PodSpec serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
          Container args command env envFrom lifecycle livenessProbe readinessProbe resizePolicy
          Container securityContext startupProbe stdin stdinOnce terminationMessagePath
          Container terminationMessagePolicy tty volumeDevices volumeMounts workingDir
          ContainerPort name
          ResourceRequirements claims
          PodSecurityContext *
          Toleration tolerationSeconds
          Volume azureFile cephfs configMap csi downwardAPI emptyDir gitRepo glusterfs hostPath
          Volume image nfs projected secret
          PersistentVolumeClaimVolumeSource readOnly
          DeploymentSpec minReadySeconds progressDeadlineSeconds revisionHistoryLimit
          ReplicaSetSpec minReadySeconds
          ReplicationControllerSpec minReadySeconds
          StatefulSetSpec minReadySeconds persistentVolumeClaimRetentionPolicy revisionHistoryLimit
          StatefulSetSpec serviceName updateStrategy
          DaemonSetSpec minReadySeconds revisionHistoryLimit updateStrategy
          JobSpec backoffLimitPerIndex manualSelector selector ttlSecondsAfterFinished
          PodFailurePolicy rules
          CronJobSpec *
          PodDisruptionBudgetSpec unhealthyPodEvictionPolicy
          ServiceSpec *
          StorageClass allowVolumeExpansion mountOptions parameters reclaimPolicy
          PersistentVolumeClaimSpec dataSource dataSourceRef volumeMode=Filesystem
          VolumeResourceRequirements limits
          PersistentVolumeSpec azureFile cephfs glusterfs hostPath local nfs mountOptions
          PersistentVolumeSpec persistentVolumeReclaimPolicy volumeMode=Filesystem
          CSIPersistentVolumeSource *
          CSINodeDriver nodeID topologyKeys
          CSIDriverSpec *
          PriorityClass description
          RuntimeClass handler
          PodGroupSpec minResources queue scheduleTimeoutSeconds
          PyTorchSpec nprocPerNode
          ElasticPolicy maxReplicas maxRestarts nProcPerNode rdzvBackend rdzvConf rdzvHost rdzvId
          ElasticPolicy rdzvPort standalone
          MpiSpec cleanPodPolicy launcherCreationPolicy mainContainer mpiImplementation
          MpiSpec runLauncherAsWorker slotsPerWorker sshAuthMountPath
          ReplicaSpec restartPolicy
          RunPolicy backoffLimit cleanPodPolicy ttlSecondsAfterFinished
          RunPolicy managedBy=kubeflow.org/training-operator managedBy=kubeflow.org/mpi-operator
          SchedulingPolicy minResources queue scheduleTimeoutSeconds
          JobSetSpec coordinator failurePolicy network startupPolicy successPolicy
          JobSetSpec ttlSecondsAfterFinished managedBy=jobset.sigs.k8s.io/jobset-controller
          JobSetTemplate metadata
          ReplicatedJob groupName
          TrainSpec annotations labels managedBy=trainer.kubeflow.org/trainjob-controller
          RuntimeRef apiGroup
          Trainer args command env numProcPerNode
          RuntimeSpec podGroupPolicy
          MlPolicy torch
          RayClusterSpec autoscalerOptions gcsFaultToleranceOptions headServiceAnnotations
          RayClusterSpec rayVersion
          HeadGroup enableIngress headService rayStartParams serviceType
          WorkerGroup idleTimeoutSeconds rayStartParams scaleStrategy
          RayJobSpec backoffLimit entrypoint entrypointNumCpus entrypointNumGpus
          RayJobSpec entrypointResources jobId metadata runtimeEnvYAML shutdownAfterJobFinishes
          RayJobSpec submitterConfig ttlSecondsAfterFinished
          LeaderWorkerSpec networkConfig rolloutStrategy startupPolicy
          GroupTemplate restartPolicy
          VolcanoSpec maxRetry minSuccess plugins policies queue runningEstimate
          VolcanoSpec schedulerName=volcano ttlSecondsAfterFinished
          VolcanoTask maxRetry policies
          ClassSpec config
          ClaimDevices config
          ClaimTemplateSpec metadata
          LocalQueueSpec fairSharing
          WorkloadPriority description
          WorkloadSpec podSets priorityClassName priorityClassRef priorityClassSource
          """);

  /** What an object says of itself, and what only a cluster writes. */
  private static final List<String> OF_ANY_OBJECT = List.of("apiVersion", "kind", "status");

  private Fields() {}

  static boolean keeps(Class<?> type, String field) {
    Set<String> kept = KEPT.getOrDefault(type.getSimpleName(), Set.of());
    return kept.contains(field) || kept.contains("*");
  }

  /** Whether a field that is not kept may be left out without a word. An empty one says nothing. */
  static boolean isHarmless(Class<?> type, String field, Tree value, boolean known) {
    Set<String> harmless = HARMLESS.getOrDefault(type.getSimpleName(), Set.of());
    if (harmless.contains(field) || OF_ANY_OBJECT.contains(field)) {
      return true;
    }
    if (known ? harmless.contains("*") : !type.isRecord()) {
      return known;
    }
    if (value.isScalar()) {
      return List.of("", "false").contains(value.text())
          || harmless.contains(field + "=" + value.text());
    }
    return value.isList() ? value.items().isEmpty() : value.entries().isEmpty();
  }

  /** Whether a field that the model lacks may be a slip: not in what only a cluster writes. */
  static boolean isWrittenByPeople(Class<?> type) {
    String name = type.getSimpleName();
    return (KEPT.containsKey(name) || type.isRecord())
        && (type == NodeStatus.class || !name.endsWith("Status"))
        && !name.endsWith("Condition");
  }

  /** The words of each line, under its first word. */
  static Map<String, Set<String>> table(String table) {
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
