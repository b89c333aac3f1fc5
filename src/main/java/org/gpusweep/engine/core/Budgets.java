package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Requirement;

/**
 * What the disruption budgets allow as pods are evicted. A victim is down until it is {@link
 * #replaced}.
 */
public final class Budgets {
  /** Each budget under labels of which its pods must have one, so that a pod tries few budgets. */
  private final Map<Label, List<Account>> byLabel = new HashMap<>();

  private final Map<String, List<Account>> withoutLabel = new HashMap<>();

  /** Replicas share a spec. */
  private final IdentityHashMap<PodSpec, List<Account>> covering = new IdentityHashMap<>();

  private record Label(String namespace, String key, String value) {}

  private static final class Account {
    final DisruptionBudget budget;
    int expected;
    int running;
    int evicted;

    Account(DisruptionBudget budget) {
      this.budget = budget;
    }

    /** A live cluster's status also knows of pods that are not ready. */
    int room() {
      int allowed = budget.allowed(expected, running);
      return Math.min(allowed, Objects.requireNonNullElse(budget.disruptionsAllowed(), allowed))
          - evicted;
    }
  }

  /** Unplaced pods count as unavailable, as pending pods do in Kubernetes. */
  public Budgets(LiveCluster cluster, List<Pod> unplaced) {
    cluster.context().objects().budgets().forEach(budget -> index(new Account(budget)));
    for (Placement placement : cluster.placements()) {
      // A pod that is being deleted has a replacement among the others.
      int count = placement.pod().spec().rules().terminating() ? 0 : 1;
      for (Account account : accountsOf(placement.pod())) {
        account.expected += count;
        account.running += count;
      }
    }
    for (Pod pod : unplaced) {
      accountsOf(pod).forEach(account -> account.expected++);
    }
  }

  public boolean allowEvicting(Pod pod) {
    return room(pod) > 0;
  }

  /** How many more of its like may go. Kubernetes evicts no pod that several budgets cover. */
  public int room(Pod pod) {
    List<Account> accounts = accountsOf(pod);
    return accounts.isEmpty()
        ? Integer.MAX_VALUE
        : accounts.size() == 1 ? accounts.get(0).room() : 0;
  }

  public List<DisruptionBudget> covering(Pod pod) {
    return accountsOf(pod).stream().map(account -> account.budget).toList();
  }

  /** An evicted pod is running again. */
  public void replaced(Pod pod) {
    accountsOf(pod).forEach(account -> account.evicted--);
  }

  public void evicted(Pod pod) {
    accountsOf(pod).forEach(account -> account.evicted++);
  }

  private void index(Account account) {
    String namespace = account.budget.namespace();
    for (Requirement requirement : account.budget.selector().requirements()) {
      if (requirement.operator() == Requirement.Operator.IN) {
        requirement.values().stream()
            .distinct()
            .map(value -> new Label(namespace, requirement.key(), value))
            .forEach(label -> byLabel.computeIfAbsent(label, k -> new ArrayList<>()).add(account));
        return;
      }
    }
    withoutLabel.computeIfAbsent(namespace, k -> new ArrayList<>()).add(account);
  }

  private List<Account> accountsOf(Pod pod) {
    return covering.computeIfAbsent(pod.spec(), spec -> search(pod));
  }

  private List<Account> search(Pod pod) {
    List<Account> accounts = new ArrayList<>(withoutLabel.getOrDefault(pod.namespace(), List.of()));
    pod.labels()
        .forEach(
            (key, value) ->
                accounts.addAll(
                    byLabel.getOrDefault(new Label(pod.namespace(), key, value), List.of())));
    accounts.removeIf(account -> !account.budget.covers(pod));
    return accounts;
  }
}
