package org.gpusweep.engine.advice.layouts;

import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Workload;

/**
 * The MIG layouts under which the most waiting work starts, while every running pod keeps its node.
 *
 * @param fitAnyway the waiting pods that need no change
 * @param left those that still wait, with the reason
 * @param doubt why other layouts might start more, or as much on fewer nodes; empty if none can
 */
public record LayoutAdvice(
    List<Change> changes,
    List<Pod> fitAnyway,
    List<Left> left,
    String doubt,
    List<String> warnings) {

  /**
   * One node that is to be repartitioned.
   *
   * @param gpus each with its instances by profile; one without any stays whole
   * @param restarted its pods that have a GPU, which must stop for that
   * @param started the waiting pods that it then has room for
   */
  public record Change(
      String node, List<Map<String, Integer>> gpus, List<Pod> restarted, List<Pod> started) {}

  public boolean best() {
    return doubt.isEmpty();
  }

  /** A pod that these layouts do not start. */
  public record Left(Pod pod, String reason) {}

  /** Without patterns, for the nodes that offer MIG instances under their own names. */
  public static LayoutAdvice of(
      Cluster cluster, Workload waiting, List<NodePattern> nodes, Registry registry) {
    return new Repartitioning(cluster, waiting, nodes, registry).advise();
  }
}
