package org.gpusweep.model;

import java.io.Serializable;

/**
 * How a pod takes the place of others, and gives up its own.
 *
 * @param preempts false under {@code preemptionPolicy: Never}
 * @param remade whether something makes it again once it is deleted; otherwise it is lost
 * @param graceMs the longest that it holds its resources once it is deleted
 * @param keptBy the annotation or field by which it asks not to be moved, or empty. Preemption
 *     ignores it
 * @param lastTry whether it is not made again only because its Job has no retry left. Suspending
 *     the Job, as Kueue does, takes none
 * @param retries how many evictions its Job survives, of all its pods together
 * @param doubt why it may not be made again after all, or empty
 */
@Internal
public record Disruption(
    boolean preempts,
    boolean remade,
    long graceMs,
    String keptBy,
    boolean lastTry,
    int retries,
    String doubt)
    implements Serializable {
  /** Kubernetes' default. */
  public static final long USUAL_GRACE_MS = 30_000;

  /** A trace's job queues again, and has no grace period to cut its exit short. */
  public static final Disruption OF_TRACE = new Disruption(true, true, Long.MAX_VALUE, "");

  /** The annotation that says whether a pod is made again, whatever its owners. */
  public static final String REMADE = "gpusweep.org/remade";

  public Disruption(boolean preempts, boolean remade, long graceMs, String keptBy) {
    this(preempts, remade, graceMs, keptBy, false, Integer.MAX_VALUE, "");
  }
}
