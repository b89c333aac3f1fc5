package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * The times for which nodes were down.
 *
 * @param warnings what the input holds that could change an answer
 */
@Internal
public record Outages(List<Outage> all, List<String> warnings) implements Serializable {
  /** The {@code upMs} of a node that never comes back. */
  public static final long FOR_GOOD = Long.MAX_VALUE;

  /** One node's time out of service, on the input's own clock. */
  public record Outage(String node, long downMs, long upMs) implements Serializable {}
}
