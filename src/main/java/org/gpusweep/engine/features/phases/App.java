package org.gpusweep.engine.features.phases;

import java.io.Serializable;
import org.gpusweep.model.Workload;

/** An application that is deployed once every other phase is over. */
public record App(Workload workload) implements Serializable {

  /** The order of those pods of an app that are alike in having tolerations and a selector. */
  public enum Order {
    /** As the manifests list them. */
    GIVEN,
    /** The largest share of the cluster's CPU or memory first. */
    GREEDY
  }
}
