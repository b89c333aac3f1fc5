package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Kueue knows of a pod.
 *
 * @param queue its LocalQueue; empty if Kueue does not manage it
 * @param waiting whether it has yet to be admitted
 * @param deactivated whether its Workload is switched off
 * @param workload what it is admitted with, as in {@code Job/train}; empty if by itself
 * @param set the number of its pod set in that workload
 * @param priority the workload's, if that is not the pod's own
 * @param requests by resource, as {@link KueueObjects#scaleOf} counts them
 * @param recorded what the cluster's Workload object says, or null
 */
@Internal
public record Ticket(
    String queue,
    boolean waiting,
    boolean deactivated,
    String workload,
    int set,
    @Nullable Integer priority,
    Map<String, Long> requests,
    Locality locality,
    KueueObjects.@Nullable Admission recorded)
    implements Serializable {
  public static final Ticket NONE = ofPod("", Locality.NONE);

  /**
   * How close together the pods of a set are to be.
   *
   * @param level a node label; empty unless it is required or preferred
   */
  public record Locality(Mode mode, String level) implements Serializable {
    public static final Locality NONE = new Locality(Mode.NONE, "");
  }

  /** After Kueue's three annotations. */
  public enum Mode {
    NONE,
    REQUIRED,
    PREFERRED,
    UNCONSTRAINED
  }

  /** As far as a pod tells by itself. It names a queue only if it is behind Kueue's gate. */
  public static Ticket ofPod(String queue, Locality locality) {
    return new Ticket(queue, !queue.isEmpty(), false, "", 0, null, Map.of(), locality, null);
  }

  public Ticket withRequests(Map<String, Long> amounts) {
    return new Ticket(
        queue, waiting, deactivated, workload, set, priority, amounts, locality, recorded);
  }
}
