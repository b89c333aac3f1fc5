package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.NodeSet;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that pass those of a pod's filters whose verdicts a {@link ScoreTable} can keep.
 *
 * @param fixed the nodes that pass the filters with a cache key, or null for all
 * @param local the checks that have a {@linkplain Filter.Check#localKey local key}
 * @param localKeys those keys, each with its filter
 */
record Admitted(@Nullable NodeSet fixed, List<Filter.Check> local, List<Object> localKeys) {
  static final Admitted ALL = new Admitted(null, List.of(), List.of());

  /** The set must never change afterwards. */
  Admitted within(NodeSet nodes) {
    return new Admitted(fixed == null ? nodes : fixed.and(nodes), local, localKeys);
  }

  Admitted and(Filter.Check check, Object key) {
    return new Admitted(fixed, plus(local, check), plus(localKeys, key));
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isAll() {
    return this == ALL;
  }

  boolean contains(int node) {
    return (fixed == null || fixed.contains(node)) && Checks.pass(local, node);
  }

  private static <T> List<T> plus(List<T> items, T item) {
    List<T> more = new ArrayList<>(items);
    more.add(item);
    return more;
  }
}
