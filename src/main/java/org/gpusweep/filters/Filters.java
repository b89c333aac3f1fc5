package org.gpusweep.filters;

import java.util.List;
import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.PluginContext;

/** The registry of filters. */
public final class Filters {
  private Filters() {}

  /**
   * The filters that a run needs, in kube-scheduler's order.
   *
   * @param pods every pod that the run may see, or the one that it is a copy of
   */
  public static List<Filter> neededBy(List<Pod> pods, PluginContext context) {
    return List.of();
  }
}
