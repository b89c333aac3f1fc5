package org.gpusweep.plugin;

/** Ranks jobs. Equal jobs must get equal ranks, whatever was asked before. */
@FunctionalInterface
public interface QueueOrder {
  /** Lower goes first, and the older job wins a tie. It may be infinite, but must be a number. */
  double rank(QueuedJob job);
}
