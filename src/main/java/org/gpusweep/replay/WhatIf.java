package org.gpusweep.replay;

import java.io.Serializable;
import org.gpusweep.model.Cluster;

/** Nodes added to or removed from a cluster after its arrivals are drawn, so runs stay paired. */
public record WhatIf() implements Serializable {
  public static final WhatIf NONE = new WhatIf();

  /** Refuses a change that cannot be made to this cluster. */
  public void check(Cluster cluster) {}

  public Scenario apply(Scenario scenario) {
    return scenario;
  }
}
