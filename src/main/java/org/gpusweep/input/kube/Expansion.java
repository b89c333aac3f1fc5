package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Names;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.Storage;

/** Makes the pods that an input's controllers lack, and names them. */
final class Expansion {
  /** StatefulSets go first, as their pods can have no other names. */
  private static final Comparator<Controller> NAMING_ORDER =
      Comparator.comparing((Controller c) -> c.ref().kind() != Kind.STATEFUL_SET)
          .thenComparing(c -> c.ref().name(), Names::compare)
          .thenComparing(c -> c.ref().kind());

  private final Ownership ownership;
  private final WorkloadObjects objects;
  private final Warnings warnings;
  private final Interner interner = new Interner();
  private final Set<Ref> taken = new HashSet<>();
  private final Map<Ref, List<Map<String, String>>> succeeded = new HashMap<>();
  private final Set<Ref> busyCronJobs = new HashSet<>();
  private final List<PodEntry> made = new ArrayList<>();
  private final Map<PodEntry, Integer> later = new LinkedHashMap<>();
  private final Set<Ref> deleted = new HashSet<>();
  private final Map<Ref, String> queues = new HashMap<>();
  private final Map<Ref, PodControl.JobBounds> bounds = new HashMap<>();
  private final List<Storage.Claim> claims = new ArrayList<>();

  /** What is to be made, once it is known that all of it is within the limit. */
  private final List<Runnable> orders = new ArrayList<>();

  private double total;

  Expansion(
      Inventory own,
      Inventory base,
      Ownership ownership,
      WorkloadObjects objects,
      List<PodEntry> existing,
      Warnings warnings) {
    this.ownership = ownership;
    this.objects = objects;
    this.warnings = warnings;
    existing.forEach(pod -> taken.add(pod.ref()));
    total = existing.size();
    for (Inventory.Succeeded pod : own.succeeded) {
      Controller controller = ownership.find(pod.owner());
      if (controller != null) {
        succeeded.computeIfAbsent(controller.ref(), ref -> new ArrayList<>()).add(pod.labels());
      }
    }
    own.runningJobs.stream()
        .filter(owner -> ownership.find(owner) != null)
        .forEach(owner -> busyCronJobs.add(owner.ref()));
    for (Controller controller : own.controllers.values().stream().sorted(NAMING_ORDER).toList()) {
      WorkloadObject parent = objects.parentOf(controller);
      if (parent == null || parent.delegates()) {
        plan(controller, Math.max(own.latestMs, base.latestMs));
      }
    }
    objects.makers().forEach(object -> order(object.size(), object.place(), () -> roles(object)));
    orders.forEach(Runnable::run);
    Map<String, Integer> next = new HashMap<>();
    for (PodEntry pod : own.unnamedPods) {
      next.put(pod.name(), add(pod, pod.name(), next.getOrDefault(pod.name(), 0), 1));
    }
  }

  List<PodEntry> pods() {
    return made;
  }

  /** For each Job with completions left after those pods, a further pod and the number of such. */
  Map<PodEntry, Integer> later() {
    return later;
  }

  /** Whether a rollout or a deadline deletes this pod before it is bound. */
  boolean deletes(PodEntry pod) {
    return deleted.contains(pod.ref());
  }

  /** The queue in which the pod's owner is suspended, or empty. */
  String queueOf(PodEntry pod) {
    return pod.owner() == null ? "" : queues.getOrDefault(pod.owner().ref(), "");
  }

  PodControl.JobBounds boundsOf(PodEntry pod) {
    return bounds.getOrDefault(
        pod.owner() == null ? pod.ref() : pod.owner().ref(), PodControl.JobBounds.NONE);
  }

  /** The claims of the StatefulSet pods among them, whether or not the input holds those. */
  List<Storage.Claim> claims() {
    return claims;
  }

  private void plan(Controller controller, long nowMs) {
    int lacking = controller.replicas() - active(ownership.podsOf(controller));
    if (controller.details() instanceof Controller.Members members) {
      order(lacking, controller.place(), () -> members(controller, members));
    } else if (controller.details() instanceof Rollout rollout) {
      deployment(controller, rollout);
    } else if (controller.details() instanceof JobState job) {
      if (job.isOverdue(nowMs)) {
        ownership.podsOf(controller).stream()
            .filter(pod -> !pod.isBound())
            .forEach(pod -> deleted.add(pod.ref()));
      } else if (!job.idle() && !busyCronJobs.contains(controller.ref())) {
        job(controller, job);
      }
    } else if (controller.ref().kind() != Kind.DAEMON_SET
        && ownership.deploymentOf(controller) == null) {
      replicas(controller, Map.of(), lacking);
    }
  }

  private static int active(List<PodEntry> pods) {
    return (int) pods.stream().filter(pod -> !pod.terminating()).count();
  }

  private void order(double pods, Place place, Runnable make) {
    total += Math.max(0, pods);
    if (total > Limits.MAX_PODS) {
      throw place.fault(Limits.exceeded(Limits.MAX_PODS, "pods"));
    }
    orders.add(make);
  }

  private void replicas(Controller controller, Map<String, String> labels, int count) {
    if (count > 0) {
      PodEntry pod = labelled(controller.pod(), labels);
      order(count, controller.place(), () -> add(pod, controller.ref().name() + "-", 0, count));
    }
  }

  private PodEntry labelled(PodEntry pod, Map<String, String> labels) {
    return pod.with(pod.template().withLabels(labels, interner));
  }

  private void deployment(Controller deployment, Rollout rollout) {
    Rollout.NextStep step = rollout.next(deployment, ownership, interner);
    int present = active(ownership.podsOf(deployment));
    int removed = 0;
    for (Map.Entry<Controller, Integer> old : step.old().entrySet()) {
      List<PodEntry> pods = ownership.directPodsOf(old.getKey());
      int surplus = active(pods) - old.getValue();
      present -= active(pods);
      replicas(old.getKey(), Map.of(), -surplus);
      List<PodEntry> unbound =
          pods.stream().filter(pod -> !pod.isBound()).limit(Math.max(0, surplus)).toList();
      unbound.forEach(pod -> deleted.add(pod.ref()));
      removed += Math.max(0, surplus) - unbound.size();
    }
    if (!step.old().isEmpty()) {
      warnings.add(
          deployment.ref().toString(),
          "a rollout",
          "only its next step is modelled"
              + (removed == 0
                  ? ""
                  : ", and the " + removed + " old pod(s) that it removes still hold their room"));
    }
    String hash = step.hash().isEmpty() ? hashOf(deployment) : step.hash();
    replicas(deployment, Map.of(Ownership.TEMPLATE_HASH, hash), step.newPods() - present);
  }

  private void job(Controller job, JobState state) {
    Ref ref = job.ref();
    WorkloadObject top = objects.topOf(job.pod());
    String queue = top == null || top.queue().isEmpty() ? state.queue() : top.queue();
    if (state.suspended()) {
      if (queue.isEmpty()) {
        return;
      }
      queues.put(ref, queue);
    }
    JobState.Lack lack =
        state.lack(job.replicas(), ownership.podsOf(job), succeeded.getOrDefault(ref, List.of()));
    if (lack.later() > 0 || state.deadlineMs() > 0) {
      int parallelism = lack.later() > 0 ? job.replicas() : 0;
      bounds.put(
          ref,
          new PodControl.JobBounds(
              ref.namespace() + "/" + ref.name(), parallelism, state.deadlineMs()));
    }
    String uid = job.uid().isEmpty() ? hashOf(job) : job.uid();
    Map<String, String> labels =
        Map.of(
            "job-name",
            ref.name(),
            "batch.kubernetes.io/job-name",
            ref.name(),
            "controller-uid",
            uid,
            "batch.kubernetes.io/controller-uid",
            uid);
    if (lack.later() > 0) {
      later.put(labelled(job.pod(), labels).named(ref.name() + "-later"), lack.later());
    }
    if (lack.indexes().isEmpty()) {
      replicas(job, labels, lack.now());
    } else {
      order(lack.now(), job.place(), () -> indexed(labelled(job.pod(), labels), lack.indexes()));
    }
  }

  private void indexed(PodEntry pod, List<Integer> indexes) {
    for (int index : indexes) {
      add(
          labelled(pod, Map.of(JobState.INDEX_LABEL, Integer.toString(index))),
          pod.name() + "-",
          index,
          1);
    }
  }

  private void roles(WorkloadObject object) {
    for (int group = 0; object.size() > 0 && group < object.groups(); group++) {
      String number = object.groupLabel().isEmpty() ? "" : Integer.toString(group);
      long[] lacking = objects.lacking(object, number);
      for (int i = 0; i < lacking.length; i++) {
        WorkloadObject.Role role = object.roles().get(i);
        Map<String, String> labels = new HashMap<>(object.mark());
        labels.putAll(role.labels());
        if (!number.isEmpty()) {
          labels.put(object.groupLabel(), number);
        }
        PodEntry pod = labelled(role.pod(), labels);
        add(
            pod,
            pod.name() + (number.isEmpty() ? "" : "-" + number) + "-" + role.name() + "-",
            0,
            (int) lacking[i]);
        if (object.suspended()) {
          queues.put(object.ref(), requireNonNullElse(objects.topOf(pod), object).queue());
        }
      }
    }
  }

  private static String hashOf(Controller controller) {
    return Integer.toHexString(controller.ref().toString().hashCode());
  }

  /** Adds copies under the first free names from a number on, and gives the next number. */
  private int add(PodEntry pod, String prefix, int from, int count) {
    int number = from;
    for (int added = 0; added < count; number++) {
      PodEntry named = pod.named(prefix + number);
      if (taken.add(named.ref())) {
        made.add(named);
        added++;
      }
    }
    return number;
  }

  private void members(Controller set, Controller.Members members) {
    int before = made.size();
    for (int i = 0; i < set.replicas(); i++) {
      String ordinal = Long.toString((long) members.firstOrdinal() + i);
      String name = set.ref().name() + "-" + ordinal;
      if (!taken.add(new Ref(Kind.POD, set.ref().namespace(), name))) {
        continue;
      }
      List<String> claimNames = new ArrayList<>();
      for (Storage.Claim claim : members.claims()) {
        claimNames.add(claim.name() + "-" + name);
        claims.add(
            StorageReader.completed(claim, claim.name() + "-" + name, StorageReader.DEFAULT_CLASS));
      }
      Map<String, String> labels =
          Map.of(
              "statefulset.kubernetes.io/pod-name", name,
              "apps.kubernetes.io/pod-index", ordinal,
              "controller-revision-hash", set.ref().name() + "-" + hashOf(set));
      PodTemplate template =
          set.pod().template().withLabels(labels, interner).withClaims(claimNames);
      made.add(set.pod().with(template).named(name));
    }
    if (members.oneByOne() && made.size() - before > 1) {
      warnings.add(
          set.ref().toString(),
          "spec.podManagementPolicy",
          "OrderedReady is not modelled: each pod is tried, even after one that fits nowhere");
    }
  }
}
