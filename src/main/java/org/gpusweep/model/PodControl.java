package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * What stands between a pod and its node beside the scheduler's rules.
 *
 * @param scheduler its {@code schedulerName}; empty for the default
 * @param refusal why it can never be placed, or empty
 * @param deadlineMs the longest that it may run; 0 for no limit
 * @param charges what it uses of ResourceQuotas from its creation to its end
 */
@Internal
public record PodControl(
    String scheduler,
    Ticket ticket,
    String refusal,
    long deadlineMs,
    JobBounds job,
    List<Charge> charges)
    implements Serializable {
  public static final PodControl NONE =
      new PodControl("", Ticket.NONE, "", 0, JobBounds.NONE, List.of());

  /**
   * What a Job allows its pods together.
   *
   * @param name unique across namespaces
   * @param parallelism the most that exist at once; 0 if it needs no more than it has
   * @param deadlineMs from its start until it ends them all; 0 for no limit
   */
  public record JobBounds(String name, int parallelism, long deadlineMs) implements Serializable {
    public static final JobBounds NONE = new JobBounds("", 0, 0);
  }

  /**
   * An amount against one limit of a quota, in millicores for CPU and otherwise in units.
   *
   * @param limit names the quota and the resource
   */
  public record Charge(String limit, long amount, long hard) implements Serializable {}

  public PodControl {
    charges = List.copyOf(charges);
  }

  /** The Kueue queue that has not admitted it yet, or empty. */
  public String queue() {
    return ticket.waiting() ? ticket.queue() : "";
  }
}
