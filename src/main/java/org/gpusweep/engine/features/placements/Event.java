package org.gpusweep.engine.features.placements;

import java.util.List;
import java.util.stream.Collectors;
import org.gpusweep.model.Device;
import org.gpusweep.model.Pod;

/**
 * One thing that happened to a pod, with the cluster's totals after it.
 *
 * @param seq its place in the run, from 0
 * @param timeMs from the start of the run; -1 without a clock
 * @param node the node's name; empty if the pod has none
 * @param reason why an arriving pod was not placed, or for whom a pod was preempted; otherwise
 *     empty
 */
public record Event(
    int seq,
    long timeMs,
    String phase,
    Kind kind,
    Pod pod,
    String node,
    List<Integer> devices,
    List<Device> claimed,
    long allocatedMilli,
    double fragmentedMilli,
    String reason) {

  /** How the reason of a victim starts. The name of the preemptor follows. */
  public static final String PREEMPTED_BY = "preempted by ";

  /** The names of the devices that its claims hold, joined by spaces. */
  public String claimedNames() {
    return claimed.isEmpty()
        ? ""
        : claimed.stream().map(Device::name).collect(Collectors.joining(" "));
  }

  /** In lower case, these are the words of the {@code placements} table. */
  public enum Kind {
    RESIDENT,
    ARRIVE,
    LEAVE,
    EVICT,
    FAIL,
    PREEMPT
  }
}
