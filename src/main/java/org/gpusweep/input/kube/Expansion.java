package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.input.text.Limits;
import org.gpusweep.model.Names;
import org.gpusweep.model.Storage;

/** Makes the pods that an input's controllers lack, and names them. */
final class Expansion {
  /** StatefulSets go first, as their pods can have no other names. */
  private static final Comparator<Controller> NAMING_ORDER =
      Comparator.comparing((Controller c) -> c.ref().kind() != Kind.STATEFUL_SET)
          .thenComparing(c -> c.ref().name(), Names::compare)
          .thenComparing(c -> c.ref().kind());

  private final Ownership ownership;
  private final Warnings warnings;
  private final Interner interner = new Interner();
  private final Set<Ref> taken = new HashSet<>();
  private final Map<Ref, Integer> succeeded = new HashMap<>();
  private final Set<Ref> busyCronJobs = new HashSet<>();
  private final List<PodEntry> made = new ArrayList<>();
  private final List<Storage.Claim> claims = new ArrayList<>();

  Expansion(Inventory own, Ownership ownership, List<PodEntry> existing, Warnings warnings) {
    this.ownership = ownership;
    this.warnings = warnings;
    existing.forEach(pod -> taken.add(pod.ref()));
    own.succeeded.forEach(
        (owner, count) -> {
          if (ownership.find(owner) != null) {
            succeeded.merge(owner.ref(), count, Integer::sum);
          }
        });
    own.runningJobs.stream()
        .filter(owner -> ownership.find(owner) != null)
        .forEach(owner -> busyCronJobs.add(owner.ref()));
    List<Controller> controllers = own.controllers.values().stream().sorted(NAMING_ORDER).toList();
    long total = existing.size();
    for (Controller controller : controllers) {
      total += lacking(controller);
      if (total > Limits.MAX_PODS) {
        throw controller.place().fault(Limits.exceeded(Limits.MAX_PODS, "pods"));
      }
    }
    for (Controller controller : controllers) {
      if (controller.ref().kind() == Kind.STATEFUL_SET) {
        members(controller);
      } else if (lacking(controller) > 0) {
        replicas(controller);
      }
    }
    Map<String, Integer> next = new HashMap<>();
    for (PodEntry pod : own.unnamedPods) {
      next.put(pod.name(), add(pod, pod.name(), next.getOrDefault(pod.name(), 0), 1));
    }
  }

  List<PodEntry> pods() {
    return made;
  }

  /** The claims of the StatefulSet pods among them, whether or not the input holds those. */
  List<Storage.Claim> claims() {
    return claims;
  }

  private int lacking(Controller controller) {
    Controller.Goal goal = controller.goal();
    List<PodEntry> pods = ownership.podsOf(controller);
    int wanted =
        switch (controller.ref().kind()) {
          case DAEMON_SET -> 0;
          case REPLICA_SET -> ownership.deploymentOf(controller) == null ? goal.replicas() : 0;
          case DEPLOYMENT ->
              goal.paused() && pods.isEmpty() && ownership.replicaSetsOf(controller).isEmpty()
                  ? 0
                  : goal.replicas();
          case JOB, CRON_JOB -> busyCronJobs.contains(controller.ref()) ? 0 : running(controller);
          default -> goal.replicas();
        };
    return Math.max(0, wanted - (int) pods.stream().filter(pod -> !pod.terminating()).count());
  }

  /** A Job without completions is done with its first success. */
  private int running(Controller job) {
    Controller.Goal goal = job.goal();
    int done = Math.max(goal.succeeded(), succeeded.getOrDefault(job.ref(), 0));
    Integer completions = goal.completions();
    if (completions == null) {
      return done > 0 ? 0 : goal.replicas();
    }
    return Math.max(0, Math.min(goal.replicas(), completions - done));
  }

  private void replicas(Controller controller) {
    String name = controller.ref().name();
    String uid = controller.uid().isEmpty() ? hashOf(controller) : controller.uid();
    Map<String, String> labels =
        switch (controller.ref().kind()) {
          case DEPLOYMENT -> Map.of(Ownership.TEMPLATE_HASH, templateHash(controller));
          case JOB, CRON_JOB ->
              Map.of(
                  "job-name", name,
                  "batch.kubernetes.io/job-name", name,
                  "controller-uid", uid,
                  "batch.kubernetes.io/controller-uid", uid);
          default -> Map.of();
        };
    PodTemplate template = controller.pod().template().withLabels(labels, interner);
    add(controller.pod().with(template), name + "-", 0, lacking(controller));
  }

  /** That of the ReplicaSet with this very template, so that new pods join the running ones. */
  private String templateHash(Controller deployment) {
    PodTemplate template = deployment.pod().template();
    String hash = hashOf(deployment);
    int most = -1;
    for (Controller set : ownership.replicaSetsOf(deployment)) {
      String its = set.pod().template().labels().get(Ownership.TEMPLATE_HASH);
      if (its != null
          && set.goal().replicas() > most
          && template
              .withLabels(Map.of(Ownership.TEMPLATE_HASH, its), interner)
              .equals(set.pod().template())) {
        hash = its;
        most = set.goal().replicas();
      }
    }
    return hash;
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

  private void members(Controller set) {
    Controller.Members members = set.goal().members();
    int before = made.size();
    for (int i = 0; i < set.goal().replicas(); i++) {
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
