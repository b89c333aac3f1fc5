package org.gpusweep.engine.scheduler;

import java.util.List;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.Plugin;

/** The built plugins that one scheduler runs. */
public record Profile(List<Filter> filters, List<Weighted> scores, DeviceRule device) {

  /** A score plugin and its weight, which is above 0. */
  public record Weighted(String name, Plugin plugin, int weight) {}
}
