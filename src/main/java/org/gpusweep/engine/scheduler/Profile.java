package org.gpusweep.engine.scheduler;

import java.util.List;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.NodeFilter;
import org.gpusweep.plugin.Plugin;

/** The built plugins that one scheduler runs. */
public record Profile(
    List<Filter> filters, List<Custom> custom, List<Weighted> scores, DeviceRule device) {
  /** A user's filter. */
  public record Custom(String name, NodeFilter filter, boolean isFixed) {}

  /** A score plugin and its weight, which is above 0. */
  public record Weighted(String name, Plugin plugin, int weight) {}
}
