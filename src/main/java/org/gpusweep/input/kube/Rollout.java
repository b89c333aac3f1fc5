package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDeployment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.DisruptionBudget;

/**
 * How a Deployment replaces the pods of an earlier template.
 *
 * @param surge the most pods above its replicas
 * @param unavailable the most by which it may fall below them
 */
record Rollout(boolean paused, boolean recreates, int surge, int unavailable)
    implements Controller.Details {
  static final String REVISION = "deployment.kubernetes.io/revision";

  private static final DisruptionBudget.Amount USUAL = new DisruptionBudget.Amount(25, true);

  /**
   * What a ReplicaSet says of its place in a rollout.
   *
   * @param number 0 if it does not say
   */
  record Revision(int number, int available) implements Controller.Details {
    static Revision of(Controller replicaSet) {
      return (Revision) replicaSet.details();
    }
  }

  /**
   * What a Deployment wants until another of its new pods is available.
   *
   * @param hash that of the ReplicaSet with its present template, or empty
   * @param old the pods for each ReplicaSet of an earlier template; none if no rollout is on
   */
  record NextStep(int newPods, String hash, Map<Controller, Integer> old) {}

  static Rollout read(DeploymentSpec spec, int replicas, Item item) {
    DeploymentStrategy strategy = requireNonNullElse(spec.getStrategy(), new DeploymentStrategy());
    var update = requireNonNullElse(strategy.getRollingUpdate(), new RollingUpdateDeployment());
    var more = requireNonNullElse(item.amount(update, "maxSurge", update.getMaxSurge()), USUAL);
    var less =
        requireNonNullElse(
            item.amount(update, "maxUnavailable", update.getMaxUnavailable()), USUAL);
    // The surge rounds up and the other down. If both are 0, one pod may be unavailable.
    long below = less.percent() ? (long) less.value() * replicas / 100 : less.value();
    return new Rollout(
        Item.isSet(spec.getPaused()),
        item.choice(strategy, "type", strategy.getType(), "RollingUpdate", "Recreate"),
        more.of(replicas),
        (int) Math.min(replicas, below == 0 && more.of(replicas) == 0 ? 1 : below));
  }

  NextStep next(Controller deployment, Ownership ownership, Interner interner) {
    List<Controller> sets = new ArrayList<>(ownership.replicaSetsOf(deployment));
    sets.sort(
        Comparator.comparingInt((Controller set) -> Revision.of(set).number())
            .thenComparingInt(Controller::replicas)
            .thenComparing(set -> set.ref().name()));
    List<Controller> current = current(deployment, sets, interner);
    String hash = current.isEmpty() ? "" : hashOf(current.get(current.size() - 1));
    List<Controller> old = new ArrayList<>(sets);
    old.removeIf(
        set ->
            current.contains(set)
                || (set.replicas() == 0 && ownership.directPodsOf(set).isEmpty()));
    int replicas = deployment.replicas();
    if (paused || old.isEmpty()) {
      boolean unstarted = paused && sets.isEmpty() && ownership.podsOf(deployment).isEmpty();
      return new NextStep(unstarted ? 0 : replicas, hash, Map.of());
    }
    long available = current.stream().mapToLong(set -> Revision.of(set).available()).sum();
    long started = current.stream().mapToLong(Controller::replicas).sum();
    // A Deployment whose replicas changed too first scales the one ReplicaSet that has pods.
    boolean alone = started == 0 && old.stream().filter(set -> set.replicas() > 0).count() == 1;
    long mayStay = recreates ? 0 : Math.max(0, replicas - unavailable - available);
    long staying = 0;
    Map<Controller, Integer> targets = new LinkedHashMap<>();
    Collections.reverse(old);
    // Pods that are not available go first, and among equals those of the oldest template.
    for (boolean unavailableToo : List.of(false, true)) {
      for (Controller set : old) {
        int has = alone && set.replicas() > 0 ? replicas : set.replicas();
        int wanted = unavailableToo ? has : Math.min(has, Revision.of(set).available());
        int stay = (int) Math.min(wanted - targets.getOrDefault(set, 0), mayStay - staying);
        targets.merge(set, stay, Integer::sum);
        staying += stay;
      }
    }
    boolean occupied =
        old.stream()
            .flatMap(set -> ownership.directPodsOf(set).stream())
            .anyMatch(PodEntry::isBound);
    long room = recreates ? (occupied ? 0 : replicas) : (long) replicas + surge - staying;
    return new NextStep((int) Math.min(replicas, Math.max(started, room)), hash, targets);
  }

  /**
   * Templates can differ in fields that are not read, so of equal ones the latest revision stands.
   */
  private static List<Controller> current(
      Controller deployment, List<Controller> sets, Interner interner) {
    Map<String, String> anyHash = Map.of(Ownership.TEMPLATE_HASH, "");
    PodTemplate template = deployment.pod().template().withLabels(anyHash, interner);
    List<Controller> equal =
        sets.stream()
            .filter(set -> set.pod().template().withLabels(anyHash, interner).equals(template))
            .toList();
    int latest = equal.stream().mapToInt(set -> Revision.of(set).number()).max().orElse(0);
    return equal.stream().filter(set -> Revision.of(set).number() == latest).toList();
  }

  private static String hashOf(Controller replicaSet) {
    return replicaSet.pod().template().labels().getOrDefault(Ownership.TEMPLATE_HASH, "");
  }
}
