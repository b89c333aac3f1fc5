package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * What the input has already decided about a pod's place.
 *
 * @param node the only node that it may run on, or empty
 * @param devices the only devices that it may take, or empty
 * @param unscheduled whether a snapshot marks it as unplaced, which it then stays
 * @param nominated the node on which the scheduler has preempted for it, or empty
 * @param sinceMs its {@code status.startTime}, or {@link PodTimes#UNKNOWN}
 * @param claimed the {@link DeviceSet#code codes} of the devices that a bound pod's claims hold
 */
@Internal
public record Pin(
    String node,
    List<Integer> devices,
    boolean unscheduled,
    String nominated,
    long sinceMs,
    List<Integer> claimed)
    implements Serializable {
  public static final Pin NONE = new Pin("", List.of(), false);

  public Pin(String node, List<Integer> devices, boolean unscheduled) {
    this(node, devices, unscheduled, "", PodTimes.UNKNOWN, List.of());
  }

  public Pin withDevices(List<Integer> others) {
    return new Pin(node, others, unscheduled, nominated, sinceMs, claimed);
  }

  public Pin holding(List<Integer> codes) {
    return new Pin(node, devices, unscheduled, nominated, sinceMs, codes);
  }

  public static Pin to(String node) {
    return new Pin(node, List.of(), false);
  }
}
