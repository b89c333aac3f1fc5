package org.gpusweep.study.comparison;

import java.util.Locale;

/** A column of {@code runs} that a ranking uses or shows. Those of a queued replay come last. */
enum Figure {
  ALLOCATED_PCT("allocated %", 2),
  ALLOCATED_MILLI("allocated milli", 0),
  FRAGMENTED_PCT("fragmented %", 2),
  PODS_PLACED("placed", 1),
  PODS_UNPLACED("unplaced", 1),
  WAIT_MEAN_S("mean wait s", 1),
  WAIT_P95_S("p95 wait s", 1),
  ALLOCATED_MEAN_PCT("allocated %", 2),
  AGENT_SATURATED_S("saturated s", 1),
  AGENT_PEAK_CORES("agent cores", 2);

  private final String heading;
  private final int decimals;

  Figure(String heading, int decimals) {
    this.heading = heading;
    this.decimals = decimals;
  }

  /** Its place among a run's figures. */
  @SuppressWarnings("EnumOrdinal") // Never stored, and a map for each run would be far larger.
  int index() {
    return ordinal();
  }

  String column() {
    return name().toLowerCase(Locale.ROOT);
  }

  String heading() {
    return heading;
  }

  int decimals() {
    return decimals;
  }
}
