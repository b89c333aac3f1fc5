package org.gpusweep.engine.features.kueue;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** What keeps a job from starting. */
public record Holdup(Cause cause, String words) {
  /** In the order in which a job meets them. */
  public enum Cause {
    /** Its queue can never admit it. */
    CONFIGURATION,
    QUOTA,
    /** The cohort has the quota idle. */
    BORROWING_LIMIT,
    /** Other jobs go first. */
    ORDER,
    /** The nodes have room, but not close enough together. */
    TOPOLOGY,
    /** The nodes have enough idle GPUs, but not where its pods fit. */
    FRAGMENTATION,
    /** The nodes have too few idle GPUs. */
    CAPACITY
  }

  /** For pods of one job that do not fit the nodes together. */
  public static Holdup ofNodes(List<Pod> pods, LiveCluster cluster) {
    Steering steering = new Steering(cluster.nodes());
    List<Pod> kinds = pods.stream().filter(pod -> pod.shape().gpuCount() > 0).toList();
    long needed = kinds.stream().mapToLong(pod -> pod.shape().demandMilli()).sum();
    long idle =
        IntStream.range(0, cluster.nodes().size())
            .filter(
                node ->
                    cluster.isOn(node)
                        && kinds.stream()
                            .anyMatch(
                                pod ->
                                    pod.shape().accepts(cluster.state(node).type())
                                        && steering.allows(pod.spec().rules(), node)))
            .mapToLong(
                node ->
                    cluster.state(node).idleMilli()
                        - (long) PodShape.WHOLE_GPU
                            * cluster.state(node).type().layout().downGpus())
            .sum();
    if (needed == 0) {
      return new Holdup(Cause.CAPACITY, "the nodes that it may use have no room for it");
    }
    String figures =
        "it needs "
            + number(needed, PodShape.WHOLE_GPU)
            + " GPUs, and the nodes that it may use have "
            + number(idle, PodShape.WHOLE_GPU)
            + " idle";
    return idle < needed
        ? new Holdup(Cause.CAPACITY, figures)
        : new Holdup(Cause.FRAGMENTATION, figures + ", but not where its pods fit");
  }

  static String number(long amount, long unit) {
    return BigDecimal.valueOf(amount)
        .divide(BigDecimal.valueOf(unit), 3, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
