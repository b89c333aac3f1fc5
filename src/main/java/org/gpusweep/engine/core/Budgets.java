package org.gpusweep.engine.core;

import java.util.List;
import java.util.Objects;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Pod;

/**
 * What the disruption budgets allow as pods are evicted. A victim is down until it is {@link
 * #replaced}.
 */
public final class Budgets {
  private final BudgetIndex<Account> index;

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
    index =
        new BudgetIndex<>(
            cluster.context().objects().budgets().stream().map(Account::new).toList(),
            account -> account.budget);
    for (Placement placement : cluster.placements()) {
      // A pod that is being deleted has a replacement among the others.
      int count = placement.pod().spec().rules().terminating() ? 0 : 1;
      for (Account account : index.covering(placement.pod())) {
        account.expected += count;
        account.running += count;
      }
    }
    for (Pod pod : unplaced) {
      index.covering(pod).forEach(account -> account.expected++);
    }
  }

  public boolean allowEvicting(Pod pod) {
    return room(pod) > 0;
  }

  /** How many more of its like may go. Kubernetes evicts no pod that several budgets cover. */
  public int room(Pod pod) {
    List<Account> accounts = index.covering(pod);
    return accounts.isEmpty()
        ? Integer.MAX_VALUE
        : accounts.size() == 1 ? accounts.get(0).room() : 0;
  }

  public List<DisruptionBudget> covering(Pod pod) {
    return index.covering(pod).stream().map(account -> account.budget).toList();
  }

  /** An evicted pod is running again. */
  public void replaced(Pod pod) {
    index.covering(pod).forEach(account -> account.evicted--);
  }

  public void evicted(Pod pod) {
    index.covering(pod).forEach(account -> account.evicted++);
  }
}
