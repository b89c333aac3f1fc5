package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;

/** Runs filters without a cache. */
final class Checks {
  private Checks() {}

  /** The checks of those filters that concern the pod. */
  static List<Filter.Check> of(List<Filter> filters, Pod pod) {
    List<Filter.Check> checks = new ArrayList<>();
    for (Filter filter : filters) {
      Filter.Check check = filter.check(pod);
      if (check != null) {
        checks.add(check);
      }
    }
    return checks;
  }

  static boolean pass(List<Filter.Check> checks, int node) {
    for (int i = 0; i < checks.size(); i++) {
      if (checks.get(i).reject(node) != null) {
        return false;
      }
    }
    return true;
  }
}
