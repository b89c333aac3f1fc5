package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.gpusweep.input.kube.kinds.Kueue;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Gathers what one input says of Kueue: its own objects, and its labels on others. */
final class KueueReader {
  static final String PRIORITY_LABEL = "kueue.x-k8s.io/priority-class";

  final Map<String, QueueSpec> queues = new TreeMap<>();
  final Map<String, QueueSpec> cohorts = new TreeMap<>();
  final Map<String, KueueObjects.LocalQueue> localQueues = new TreeMap<>();
  final Map<String, KueueObjects.Flavor> flavors = new TreeMap<>();
  final Map<String, List<String>> topologies = new TreeMap<>();
  final Map<String, Integer> priorities = new HashMap<>();

  /** By their own {@link Ref}. */
  final Map<String, Recorded> workloads = new TreeMap<>();

  /** The same, by the {@link Ref} of their job, or by {@link #foreign}. */
  final Map<String, Recorded> byJob = new HashMap<>();

  /** By the {@link Ref} of each object that makes pods. */
  final Map<String, Labels> labels = new HashMap<>();

  KueueObjects.@Nullable Controller controller;

  /**
   * Kueue's two labels, each empty if it is absent.
   *
   * @param live whether the object comes from a cluster, so that Kueue has seen it
   */
  record Labels(String queue, String priorityClass, boolean live) {
    static Labels of(Map<String, String> labels, boolean live) {
      return new Labels(
          labels.getOrDefault(Gangs.QUEUE_LABEL, ""),
          labels.getOrDefault(PRIORITY_LABEL, ""),
          live);
    }
  }

  /** A Workload that has not finished. Its admission is null while it waits. */
  record Recorded(Ref ref, Kueue.WorkloadSpec spec, KueueObjects.@Nullable Admission admission) {}

  void noteLabels(Item item, int position) {
    if (item.kind().isWorkload() || Tickets.CONTROLLERS.contains(item.kind())) {
      ObjectMeta metadata = item.metadata();
      if (item.object() instanceof CronJob cron
          && cron.getSpec() != null
          && cron.getSpec().getJobTemplate() != null) {
        metadata =
            Objects.requireNonNullElse(cron.getSpec().getJobTemplate().getMetadata(), metadata);
      }
      boolean live = !item.uid().isEmpty() && item.kind() != Kind.CRON_JOB;
      labels.put(item.distinctRef(position).toString(), Labels.of(metadata.getLabels(), live));
    }
  }

  void read(Item item) {
    Object object = item.object();
    if (object instanceof Kueue.QuotaObject quota) {
      (item.kind() == Kind.COHORT ? cohorts : queues)
          .put(item.name(), QueueReader.read(quota.spec(), item));
    } else if (object instanceof Kueue.LocalQueue queue) {
      Kueue.LocalQueueSpec spec = queue.spec();
      localQueues.put(
          item.namespace() + "/" + item.name(),
          new KueueObjects.LocalQueue(
              item.required(spec, "clusterQueue", spec.clusterQueue()),
              QueueReader.isStopped(spec, spec.stopPolicy(), item)));
    } else if (object instanceof Kueue.ResourceFlavor flavor) {
      Kueue.FlavorSpec spec = flavor.spec();
      flavors.put(
          item.name(),
          new KueueObjects.Flavor(
              item.name(),
              spec.nodeLabels(),
              Selectors.taints(spec.nodeTaints(), item),
              Selectors.tolerations(spec.tolerations(), item),
              spec.topologyName()));
    } else if (object instanceof Kueue.Topology topology) {
      topology(topology.spec(), item);
    } else if (object instanceof Kueue.WorkloadPriority type) {
      priorities.put(item.name(), item.required(type, "value", type.value()));
    } else {
      workload((Kueue.WorkloadRecord) object, item);
    }
  }

  KueueObjects objects(List<KueueObjects.Admission> held) {
    return new KueueObjects(queues, cohorts, localQueues, flavors, topologies, held, controller);
  }

  private void topology(Kueue.TopologySpec spec, Item item) {
    List<String> levels =
        spec.levels().stream()
            .map(level -> item.required(level, "nodeLabel", level.nodeLabel()))
            .toList();
    if (levels.isEmpty()) {
      throw item.fault(spec, "levels", "needs at least one level");
    }
    if (!levels.contains(NodeTraits.HOSTNAME)) {
      item.warn(
          "spec.levels",
          "without "
              + NodeTraits.HOSTNAME
              + ", Kueue adds up the room of several nodes; here each pod must fit one");
    }
    topologies.put(item.name(), levels);
  }

  private void workload(Kueue.WorkloadRecord workload, Item item) {
    long admittedMs = PodTimes.UNKNOWN;
    for (Kueue.WorkloadCondition condition : workload.status().conditions()) {
      boolean holds = condition.status().equalsIgnoreCase("true");
      if (holds && condition.type().equals("Finished")) {
        return;
      } else if (holds && condition.type().equals("QuotaReserved")) {
        admittedMs = item.time(condition, "lastTransitionTime", condition.lastTransitionTime());
      }
    }
    Kueue.AdmissionStatus given = workload.status().admission();
    Map<String, Map<String, Long>> usage = new TreeMap<>();
    for (Kueue.PodSetStatus set : given.podSetAssignments()) {
      Map<String, BigDecimal> amounts = Quantities.of(set.resourceUsage());
      set.flavors()
          .forEach(
              (resource, flavor) ->
                  usage
                      .computeIfAbsent(flavor, first -> new TreeMap<>())
                      .merge(
                          resource,
                          QueueReader.amount(
                              resource, amounts.getOrDefault(resource, BigDecimal.ZERO)),
                          Long::sum));
    }
    ObjectMeta metadata = workload.metadata();
    KueueObjects.Admission admission =
        given.clusterQueue().isEmpty()
            ? null
            : new KueueObjects.Admission(
                item.namespace(),
                item.name(),
                given.clusterQueue(),
                Objects.requireNonNullElse(workload.spec().priority(), 0),
                item.time(metadata, "creationTimestamp", metadata.getCreationTimestamp()),
                admittedMs,
                usage);
    Recorded recorded = new Recorded(item.ref(), workload.spec(), admission);
    workloads.put(item.ref().toString(), recorded);
    // A pod group and each gang of a LeaderWorkerSet go by their Workload's name alone.
    if (metadata.getOwnerReferences().size() == 1
        && !metadata.getAnnotations().containsKey(Tickets.IS_GROUP)) {
      Owner owner = Owner.of(item);
      byJob.put(
          owner == null
              ? foreign(item.namespace(), WorkloadMarks.strangerOf(metadata))
              : owner.ref().toString(),
          recorded);
    }
  }

  /** The key of a job whose kind is not read. */
  static String foreign(String namespace, String stranger) {
    return namespace + "/" + stranger;
  }
}
