package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Names;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** Tells for each pod whether Kueue manages it, with which others, and whether it is admitted. */
final class Tickets {
  static final String REQUIRED = "kueue.x-k8s.io/podset-required-topology";
  static final String PREFERRED = "kueue.x-k8s.io/podset-preferred-topology";
  static final String UNCONSTRAINED = "kueue.x-k8s.io/podset-unconstrained-topology";
  static final String IS_GROUP = "kueue.x-k8s.io/is-group-workload";

  /** Kubernetes' own kinds that Kueue manages. Only a Deployment's pods go one by one. */
  static final Set<Kind> CONTROLLERS =
      Set.of(Kind.JOB, Kind.CRON_JOB, Kind.STATEFUL_SET, Kind.DEPLOYMENT);

  private static final String OF_GROUP = "PodGroup/";

  /**
   * Kueue holds their pods behind a gate. Any other job is suspended, and has no pods meanwhile.
   */
  private static final List<String> GATED =
      List.of(OF_GROUP, Kind.STATEFUL_SET.word + "/", Kind.LEADER_WORKER_SET.word + "/");

  private final Inventory own;
  private final Inventory base;
  private final Ownership ownership;
  private final WorkloadObjects objects;
  private final Expansion expansion;
  private final Warnings warnings;
  private final boolean hasQueues;

  /** The Workloads that a pod belongs to. */
  private final Set<Ref> claimed = new HashSet<>();

  Tickets(
      Inventory own,
      Inventory base,
      Ownership ownership,
      WorkloadObjects objects,
      Expansion expansion,
      Warnings warnings) {
    this.own = own;
    this.base = base;
    this.ownership = ownership;
    this.objects = objects;
    this.expansion = expansion;
    this.warnings = warnings;
    hasQueues = hasQueues(own, base);
  }

  static boolean hasQueues(Inventory own, Inventory base) {
    return !own.kueue.queues.isEmpty() || !base.kueue.queues.isEmpty();
  }

  static Ticket.Locality locality(Map<String, String> annotations, Item item) {
    List<Ticket.Locality> named = new ArrayList<>();
    if (annotations.containsKey(REQUIRED)) {
      named.add(new Ticket.Locality(Ticket.Mode.REQUIRED, item.at(annotations, REQUIRED).text()));
    }
    if (annotations.containsKey(PREFERRED)) {
      named.add(new Ticket.Locality(Ticket.Mode.PREFERRED, item.at(annotations, PREFERRED).text()));
    }
    if (annotations.containsKey(UNCONSTRAINED) && item.at(annotations, UNCONSTRAINED).flag()) {
      named.add(new Ticket.Locality(Ticket.Mode.UNCONSTRAINED, ""));
    }
    if (named.size() > 1) {
      throw item.fault(annotations, "a pod may have only one of Kueue's topology annotations");
    }
    return named.isEmpty() ? Ticket.Locality.NONE : named.get(0);
  }

  /** The ticket, with what a pod of these requests asks of a quota. */
  static Ticket charged(Ticket ticket, Requests requests) {
    if (ticket.queue().isEmpty()) {
      return ticket;
    }
    Map<String, Long> amounts = new TreeMap<>();
    requests.total().forEach((name, amount) -> amounts.put(name, QueueReader.amount(name, amount)));
    amounts.values().removeIf(amount -> amount == 0);
    return ticket.withRequests(amounts);
  }

  /** Whether its pod exists only once Kueue admits it. */
  static boolean isSuspended(Ticket ticket) {
    return ticket.waiting()
        && !ticket.workload().isEmpty()
        && GATED.stream().noneMatch(ticket.workload()::startsWith);
  }

  /** A pod that is being deleted has none: its job may have been evicted, and wait again. */
  Ticket of(PodEntry pod) {
    if (pod.terminating()) {
      return Ticket.NONE;
    }
    PodTemplate template = pod.template();
    Ticket given = template.rules().base().control().ticket();
    WorkloadObject object = objects.topOf(pod);
    Controller controller = ownership.topOf(pod);
    Ref job = object != null ? object.ref() : controller != null ? controller.ref() : pod.ref();
    KueueReader.Labels ofPod = KueueReader.Labels.of(template.labels(), template.admitted());
    KueueReader.Labels labels =
        Objects.requireNonNullElse(
            own.find(from -> from.kueue.labels, job.toString(), base), ofPod);
    boolean alone =
        object == null && (job.kind() == Kind.DEPLOYMENT || !CONTROLLERS.contains(job.kind()));
    KueueReader.Recorded recorded = recordOf(pod, alone ? pod.ref() : job);
    boolean isNew = !template.admitted() && !pod.isBound();
    boolean unseen = hasQueues && isNew && (alone || !labels.live());
    boolean byDefault =
        unseen
            && template.role() == PodSpec.Role.ORDINARY
            && own.find(from -> from.kueue.localQueues, template.namespace() + "/default", base)
                != null;
    String queue =
        firstOf(
            expansion.queueOf(pod),
            labels.queue(),
            ofPod.queue(),
            given.queue(),
            recorded == null ? "" : recorded.spec().queueName(),
            byDefault ? "default" : "");
    KueueObjects.Admission admission = recorded == null ? null : recorded.admission();
    boolean waiting =
        admission == null
            && (given.waiting() || unseen || (isNew && !expansion.queueOf(pod).isEmpty()));
    warnIfUnapplied(pod, queue, waiting, given.locality());
    if (queue.isEmpty() || (!hasQueues && !waiting)) {
      return Ticket.NONE;
    }
    WorkloadMarks marks = template.marks();
    // Only its Workload tells which pods of an unknown kind of job go together.
    String group =
        marks.group().isEmpty()
                && recorded != null
                && !marks.stranger().isEmpty()
                && ofJob(pod.ref().toString()) == null
            ? recorded.ref().name()
            : marks.group();
    String gang = object == null ? "" : object.groupOf(template.labels());
    Integer priority =
        priorityOf(firstOf(labels.priorityClass(), ofPod.priorityClass()), recorded, job);
    return new Ticket(
        queue,
        waiting,
        recorded != null && Boolean.FALSE.equals(recorded.spec().active()),
        !alone
            ? Ownership.nameOf(job) + (gang.isEmpty() ? "" : "-" + gang)
            : group.isEmpty() ? "" : OF_GROUP + group,
        object == null ? 0 : object.roleOf(template.labels()),
        priority,
        Map.of(),
        given.locality(),
        admission);
  }

  /** Once every pod has its ticket. Only a cluster's Workloads hold quota by themselves. */
  KueueObjects objects(boolean isCluster) {
    List<KueueObjects.Admission> held = new ArrayList<>();
    for (KueueReader.Recorded workload : own.kueue.workloads.values()) {
      if (claimed.contains(workload.ref())) {
        continue;
      }
      if (workload.admission() != null && isCluster) {
        held.add(workload.admission());
      } else {
        warnings.add(
            workload.ref().toString(),
            "its job",
            "the input has no pods of it, so it asks for no quota");
      }
    }
    return own.kueue.objects(held);
  }

  private KueueReader.@Nullable Recorded recordOf(PodEntry pod, Ref job) {
    if (own.kueue.workloads.isEmpty() && base.kueue.workloads.isEmpty()) {
      return null;
    }
    WorkloadMarks marks = pod.template().marks();
    Ref named = new Ref(Kind.WORKLOAD, job.namespace(), marks.workload());
    KueueReader.Recorded recorded = own.find(from -> from.kueue.workloads, named.toString(), base);
    if (recorded == null && marks.group().isEmpty()) {
      recorded = ofJob(job.toString());
    }
    if (recorded == null && !marks.stranger().isEmpty()) {
      recorded = ofJob(KueueReader.foreign(job.namespace(), marks.stranger()));
    }
    if (recorded != null) {
      claimed.add(recorded.ref());
    }
    return recorded;
  }

  private KueueReader.@Nullable Recorded ofJob(String key) {
    return own.find(from -> from.kueue.byJob, key, base);
  }

  /** Null leaves it to the pod. Once a job has a Workload, Kueue goes by that alone. */
  private @Nullable Integer priorityOf(
      String name, KueueReader.@Nullable Recorded recorded, Ref job) {
    Integer value = own.find(from -> from.kueue.priorities, name, base);
    if (recorded != null) {
      return Objects.requireNonNullElse(
          recorded.spec().priority(), Objects.requireNonNullElse(value, 0));
    }
    if (value == null && hasQueues && !name.isEmpty()) {
      warnings.add(
          job.toString(),
          "label " + KueueReader.PRIORITY_LABEL,
          Names.quote(name) + " is not in the input, so its pods' priority counts");
    }
    return value;
  }

  private void warnIfUnapplied(
      PodEntry pod, String queue, boolean waiting, Ticket.Locality locality) {
    if (!hasQueues && waiting && !queue.isEmpty()) {
      warnings.add(
          pod.source().toString(),
          "its Kueue queue",
          "the input has no ClusterQueue, so it goes wherever it has room");
    } else if (locality.mode() != Ticket.Mode.NONE
        && !pod.isBound()
        && (queue.isEmpty() || !hasQueues)) {
      warnings.add(
          pod.source().toString(),
          "its topology",
          "no queue of the input manages it, so the annotation is ignored");
    }
  }

  static String firstOf(String... texts) {
    for (String text : texts) {
      if (!text.isEmpty()) {
        return text;
      }
    }
    return "";
  }
}
