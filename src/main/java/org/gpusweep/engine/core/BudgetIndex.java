package org.gpusweep.engine.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Requirement;

/** Finds the disruption budgets that cover a pod, each as the account that its user keeps of it. */
public final class BudgetIndex<T> {
  private final Function<T, DisruptionBudget> budgetOf;

  /** Each budget under labels of which its pods must have one, so that a pod tries few budgets. */
  private final Map<Label, List<T>> byLabel = new HashMap<>();

  private final Map<String, List<T>> withoutLabel = new HashMap<>();

  /** Replicas share a spec. */
  private final IdentityHashMap<PodSpec, List<T>> covering = new IdentityHashMap<>();

  private record Label(String namespace, String key, String value) {}

  public BudgetIndex(List<T> accounts, Function<T, DisruptionBudget> budgetOf) {
    this.budgetOf = budgetOf;
    accounts.forEach(this::index);
  }

  public List<T> covering(Pod pod) {
    return byLabel.isEmpty() && withoutLabel.isEmpty()
        ? List.of()
        : covering.computeIfAbsent(pod.spec(), spec -> search(pod));
  }

  private void index(T account) {
    DisruptionBudget budget = budgetOf.apply(account);
    for (Requirement requirement : budget.selector().requirements()) {
      if (requirement.operator() == Requirement.Operator.IN) {
        requirement.values().stream()
            .distinct()
            .map(value -> new Label(budget.namespace(), requirement.key(), value))
            .forEach(label -> byLabel.computeIfAbsent(label, k -> new ArrayList<>()).add(account));
        return;
      }
    }
    withoutLabel.computeIfAbsent(budget.namespace(), k -> new ArrayList<>()).add(account);
  }

  private List<T> search(Pod pod) {
    List<T> accounts = new ArrayList<>(withoutLabel.getOrDefault(pod.namespace(), List.of()));
    pod.labels()
        .forEach(
            (key, value) ->
                accounts.addAll(
                    byLabel.getOrDefault(new Label(pod.namespace(), key, value), List.of())));
    accounts.removeIf(account -> !budgetOf.apply(account).covers(pod));
    return accounts;
  }
}
