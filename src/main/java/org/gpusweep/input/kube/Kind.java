package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.kube.kinds.CustomObject;
import org.gpusweep.input.kube.kinds.Dra;
import org.gpusweep.input.kube.kinds.JobSet;
import org.gpusweep.input.kube.kinds.Kueue;
import org.gpusweep.input.kube.kinds.LeaderWorkerSet;
import org.gpusweep.input.kube.kinds.MpiJob;
import org.gpusweep.input.kube.kinds.PodGroup;
import org.gpusweep.input.kube.kinds.PyTorchJob;
import org.gpusweep.input.kube.kinds.RayCluster;
import org.gpusweep.input.kube.kinds.RayJob;
import org.gpusweep.input.kube.kinds.TrainJob;
import org.gpusweep.input.kube.kinds.TrainingRuntime;
import org.gpusweep.input.kube.kinds.VolcanoJob;
import org.gpusweep.input.kube.kinds.WorkloadKind;
import org.jspecify.annotations.Nullable;

/** The kinds that are read, in the order in which a cluster is asked for them. */
enum Kind {
  NODE("Node", "v1", "nodes", io.fabric8.kubernetes.api.model.Node.class),
  POD("Pod", "v1", "pods", io.fabric8.kubernetes.api.model.Pod.class),
  NAMESPACE("Namespace", "v1", "namespaces", Namespace.class),
  DEPLOYMENT("Deployment", "apps/v1", "deployments", Deployment.class),
  REPLICA_SET("ReplicaSet", "apps/v1", "replicasets", ReplicaSet.class),
  REPLICATION_CONTROLLER(
      "ReplicationController", "v1", "replicationcontrollers", ReplicationController.class),
  STATEFUL_SET("StatefulSet", "apps/v1", "statefulsets", StatefulSet.class),
  DAEMON_SET("DaemonSet", "apps/v1", "daemonsets", DaemonSet.class),
  JOB("Job", "batch/v1", "jobs", Job.class),
  CRON_JOB("CronJob", "batch/v1", "cronjobs", CronJob.class),
  BUDGET("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets", PodDisruptionBudget.class),
  SERVICE("Service", "v1", "services", Service.class),
  STORAGE_CLASS("StorageClass", "storage.k8s.io/v1", "storageclasses", StorageClass.class),
  CLAIM("PersistentVolumeClaim", "v1", "persistentvolumeclaims", PersistentVolumeClaim.class),
  VOLUME("PersistentVolume", "v1", "persistentvolumes", PersistentVolume.class),
  CSI_NODE("CSINode", "storage.k8s.io/v1", "csinodes", CSINode.class),
  CSI_DRIVER("CSIDriver", "storage.k8s.io/v1", "csidrivers", CSIDriver.class),
  CSI_CAPACITY(
      "CSIStorageCapacity", "storage.k8s.io/v1", "csistoragecapacities", CSIStorageCapacity.class),
  PRIORITY_CLASS("PriorityClass", "scheduling.k8s.io/v1", "priorityclasses", PriorityClass.class),
  RUNTIME_CLASS("RuntimeClass", "node.k8s.io/v1", "runtimeclasses", RuntimeClass.class),
  LIMIT_RANGE("LimitRange", "v1", "limitranges", LimitRange.class),
  QUOTA("ResourceQuota", "v1", "resourcequotas", ResourceQuota.class),
  DEVICE_CLASS("DeviceClass", Dra.VERSION, "deviceclasses", Dra.DeviceClass.class),
  SLICE("ResourceSlice", Dra.VERSION, "resourceslices", Dra.Slice.class),
  DEVICE_CLAIM("ResourceClaim", Dra.VERSION, "resourceclaims", Dra.DeviceClaim.class),
  CLAIM_TEMPLATE(
      "ResourceClaimTemplate", Dra.VERSION, "resourceclaimtemplates", Dra.ClaimTemplate.class),
  POD_GROUP("PodGroup", "scheduling.x-k8s.io/v1alpha1", "podgroups", PodGroup.class),
  VOLCANO_GROUP("PodGroup", "scheduling.volcano.sh/v1beta1", "podgroups", PodGroup.class),
  KAI_GROUP("PodGroup", "scheduling.run.ai/v2alpha2", "podgroups", PodGroup.class),
  PYTORCH_JOB("PyTorchJob", "kubeflow.org/v1", "pytorchjobs", PyTorchJob.class),
  MPI_JOB("MPIJob", "kubeflow.org/v2beta1", "mpijobs", MpiJob.class),
  TRAIN_JOB("TrainJob", "trainer.kubeflow.org/v1alpha1", "trainjobs", TrainJob.class),
  TRAINING_RUNTIME(
      "TrainingRuntime",
      "trainer.kubeflow.org/v1alpha1",
      "trainingruntimes",
      TrainingRuntime.class),
  CLUSTER_RUNTIME(
      "ClusterTrainingRuntime",
      "trainer.kubeflow.org/v1alpha1",
      "clustertrainingruntimes",
      TrainingRuntime.class),
  JOB_SET("JobSet", "jobset.x-k8s.io/v1alpha2", "jobsets", JobSet.class),
  RAY_CLUSTER("RayCluster", "ray.io/v1", "rayclusters", RayCluster.class),
  RAY_JOB("RayJob", "ray.io/v1", "rayjobs", RayJob.class),
  LEADER_WORKER_SET(
      "LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1", "leaderworkersets", LeaderWorkerSet.class),
  VOLCANO_JOB("Job", "batch.volcano.sh/v1alpha1", "jobs", VolcanoJob.class),
  CLUSTER_QUEUE("ClusterQueue", Kueue.VERSION, "clusterqueues", Kueue.QuotaObject.class),
  COHORT("Cohort", Kueue.VERSION, "cohorts", Kueue.QuotaObject.class),
  LOCAL_QUEUE("LocalQueue", Kueue.VERSION, "localqueues", Kueue.LocalQueue.class),
  FLAVOR("ResourceFlavor", Kueue.VERSION, "resourceflavors", Kueue.ResourceFlavor.class),
  TOPOLOGY("Topology", Kueue.VERSION, "topologies", Kueue.Topology.class),
  WORKLOAD_PRIORITY(
      "WorkloadPriorityClass",
      Kueue.VERSION,
      "workloadpriorityclasses",
      Kueue.WorkloadPriority.class),
  WORKLOAD("Workload", Kueue.VERSION, "workloads", Kueue.WorkloadRecord.class);

  /** The groups that held some of these kinds before, and their present ones. */
  private static final Map<String, String> FORMER_GROUPS =
      Map.of("extensions", "apps", "scheduling.sigs.k8s.io", "scheduling.x-k8s.io");

  private static final List<Kind> ALL = List.of(values());

  final String word;
  final String apiVersion;
  final String plural;
  final Class<?> model;

  Kind(String word, String apiVersion, String plural, Class<?> model) {
    this.word = word;
    this.apiVersion = apiVersion;
    this.plural = plural;
    this.model = model;
  }

  /**
   * The kind in any version of its group; null for another group's kind of the same name, such as
   * Knative's Service. Without an {@code apiVersion}, the name decides.
   */
  static @Nullable Kind of(String word, String apiVersion) {
    String group = FORMER_GROUPS.getOrDefault(groupOf(apiVersion), groupOf(apiVersion));
    for (Kind kind : ALL) {
      if (kind.word.equals(word) && (group.isEmpty() || group.equals(groupOf(kind.apiVersion)))) {
        return kind;
      }
    }
    return null;
  }

  static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  boolean isNamespaced() {
    return switch (this) {
      case NODE,
          NAMESPACE,
          STORAGE_CLASS,
          VOLUME,
          CSI_NODE,
          PRIORITY_CLASS,
          RUNTIME_CLASS,
          CSI_DRIVER,
          DEVICE_CLASS,
          SLICE,
          CLUSTER_RUNTIME,
          CLUSTER_QUEUE,
          COHORT,
          FLAVOR,
          TOPOLOGY,
          WORKLOAD_PRIORITY ->
          false;
      default -> true;
    };
  }

  boolean isCustom() {
    return CustomObject.class.isAssignableFrom(model) && !isOfDevices();
  }

  /** Whether it belongs to Dynamic Resource Allocation, which a cluster need not serve. */
  boolean isOfDevices() {
    return apiVersion.equals(Dra.VERSION);
  }

  boolean isWorkload() {
    return WorkloadKind.class.isAssignableFrom(model);
  }
}
