package org.gpusweep.engine.simulation;

/** The large parts of a result, which a run keeps only on request. */
public enum Keep {
  PLACEMENTS,
  NODES,
  /** Each pod's stage times in a queued replay. */
  STAGES
}
