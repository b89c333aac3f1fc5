package org.gpusweep.engine.features.preemption;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.engine.core.BudgetIndex;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Pod;

/** What each disruption budget's {@code status.disruptionsAllowed} would say as the run goes on. */
final class Allowances {
  private final BudgetIndex<Account> index;

  /** One budget's pods. */
  static final class Account {
    private final DisruptionBudget budget;

    /** Those of the inputs, which stand for the scale of their controllers. */
    private int expected;

    private int running;

    /**
     * By how much a live cluster's status differed, as it also knows of pods that are not ready.
     */
    private int correction;

    Account(DisruptionBudget budget) {
      this.budget = budget;
    }

    private int allowed() {
      return running - budget.needed(Math.max(expected, running)) + correction;
    }
  }

  /** For the pods that the inputs have on nodes, and those that they have waiting. */
  Allowances(List<DisruptionBudget> budgets, List<Pod> bound, List<Pod> waiting) {
    List<Account> accounts = budgets.stream().map(Account::new).toList();
    index = new BudgetIndex<>(accounts, account -> account.budget);
    if (accounts.isEmpty()) {
      return;
    }
    for (Pod pod : Stream.concat(bound.stream(), waiting.stream()).toList()) {
      for (Account account : isLive(pod) ? covering(pod) : List.<Account>of()) {
        account.expected++;
        account.running += pod.pin().node().isEmpty() ? 0 : 1;
      }
    }
    for (Account account : accounts) {
      Integer reported = account.budget.disruptionsAllowed();
      account.correction =
          reported == null
              ? 0
              : reported - account.budget.allowed(account.expected, account.running);
      account.running = 0;
    }
  }

  List<Account> covering(Pod pod) {
    return index.covering(pod);
  }

  /** Counts a node's pods in (1) or out (-1). */
  void count(Occupants node, int sign) {
    for (Occupants.Occupant each : node.pods) {
      for (Account account : each.budgets()) {
        account.running += isLive(each.pod()) ? sign : 0;
      }
    }
  }

  /** Which of these pods the budgets would not allow for, if they were evicted in this order. */
  static BitSet violating(List<Occupants.Occupant> pods) {
    BitSet violating = new BitSet(0);
    Map<Account, Integer> left = new HashMap<>();
    for (int i = 0; i < pods.size(); i++) {
      Pod pod = pods.get(i).pod();
      for (Account account : pods.get(i).budgets()) {
        // Unlike the eviction API, the scheduler takes an empty selector to match nothing.
        if (!pod.labels().isEmpty()
            && !account.budget.selector().isEmpty()
            && !account.budget.disruptedPods().contains(pod.name())
            && left.merge(account, account.allowed() - 1, (before, first) -> before - 1) < 0) {
          violating.set(i);
        }
      }
    }
    return violating;
  }

  private static boolean isLive(Pod pod) {
    return !pod.spec().rules().terminating();
  }
}
