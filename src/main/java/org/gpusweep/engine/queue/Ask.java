package org.gpusweep.engine.queue;

import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/**
 * What some pods ask of a node. Pods that share one fit the same nodes at any moment, so when one
 * does not fit, the others need not be tried. Equal only to itself.
 */
final class Ask {
  /** How it fares on the cluster before any pod of the workload is there. */
  enum Outlook {
    FITS,
    /** It does not fit, but other pods may come to meet its affinity or spread. */
    NEEDS_OTHERS,
    NEVER
  }

  final Pod example;
  final Outlook outlook;

  /** Whether binding another pod can make room for it. */
  final boolean helpedByOthers;

  /** Its place among the run's asks. */
  final int id;

  Ask(int id, Pod example, Outlook outlook, boolean helpedByOthers) {
    this.id = id;
    this.example = example;
    this.outlook = outlook;
    this.helpedByOthers = helpedByOthers;
  }

  PodShape shape() {
    return example.shape();
  }
}
