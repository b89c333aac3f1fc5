package org.gpusweep.phases;

import java.io.Serializable;
import java.util.List;
import org.gpusweep.model.Workload;

/** Which phases follow the first pass. */
public record PhaseSettings() implements Serializable {
  public static final PhaseSettings NONE = new PhaseSettings();

  /** The further workloads that the phases use. Their objects and warnings join the run's. */
  public List<Workload> workloads() {
    return List.of();
  }
}
