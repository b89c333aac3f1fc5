package org.gpusweep.engine.core;

import java.util.Locale;

/** Why none of the cluster's pods can use an idle GPU. The first that applies stands. */
public enum IdleCause {
  DOWN("on a node that is not ready, or not allocatable"),
  CORDONED("on a cordoned node"),
  EXCLUDED("on a node where no GPU pod of the cluster may go"),
  CPU("on a node without CPU for another GPU pod"),
  MEMORY("on a node without memory for another GPU pod"),
  LAYOUT("in pieces or MIG instances that fit no pod"),
  OTHER("held back by pod slots, ports, anti-affinity or another resource");

  /** Completes "GPUs that are ...". */
  public final String words;

  IdleCause(String words) {
    this.words = words;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
