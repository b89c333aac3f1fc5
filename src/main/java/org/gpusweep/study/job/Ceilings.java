package org.gpusweep.study.job;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.model.GpuNeed;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/**
 * The most that any placement could allocate of each workload's mix of GPU requests, in its
 * proportions. A job's runs share one of these, so each mix is solved once in a process.
 */
final class Ceilings implements Serializable {
  private static final long serialVersionUID = 1;

  private final ConcurrentHashMap<List<String>, Double> byWorkload = new ConcurrentHashMap<>();

  /** Workloads that differ only in CPU, models or whole GPUs have one program. */
  private final ConcurrentHashMap<String, Double> byShares = new ConcurrentHashMap<>();

  /** As a percentage of capacity; NaN where it has no meaning. */
  double pctOf(Values values) {
    // Once pods leave, the mix on the nodes depends on their durations as well.
    if (values.get(ScenarioKeys.REPLAY) != ReplayMode.FILL
        || values.isChanged(Keys.named("mig.layout"))
        || values.isChanged(Keys.named("time_slices.count"))) {
      return Double.NaN;
    }
    List<String> key =
        List.of(
            Reading.nameOf(values),
            values.canonical(CoreKeys.WORKLOAD),
            values.canonical(ScenarioKeys.RESIDENTS));
    return byWorkload.computeIfAbsent(key, first -> solve(CoreKeys.bind(values)));
  }

  private double solve(Settings settings) {
    List<NodeType> types =
        Stream.concat(
                settings.cluster().nodes().stream(),
                Stream.ofNullable(settings.contents(WhatIf.TEMPLATE)))
            .map(Node::type)
            .filter(type -> type.gpuCount() > 0)
            .toList();
    Population pods = Population.of(settings);
    if (types.isEmpty()
        || types.stream().anyMatch(type -> type.layout().isShared())
        || nodesOwnPodsTakeGpus(settings, pods)) {
      return Double.NaN;
    }
    long[] counts = new long[WHOLE_GPU + 1];
    Map<PodShape, Integer> sizes = new HashMap<>();
    for (Pod pod : pods.originals()) {
      PodShape shape = pod.shape();
      int milli =
          shape.isSized()
              ? sizes.computeIfAbsent(shape, it -> milliOn(types, it))
              : shape.gpuMilli();
      if (milli < 0) {
        return Double.NaN;
      }
      counts[milli] += shape.isSized() ? shape.need().count() : shape.gpuCount();
    }
    long demandMilli = 0;
    for (int milli = 1; milli <= WHOLE_GPU; milli++) {
      demandMilli += milli * counts[milli];
    }
    long[] shares = Arrays.copyOf(counts, WHOLE_GPU);
    double gpus =
        counts[WHOLE_GPU]
            + byShares.computeIfAbsent(
                Arrays.toString(shares), first -> CuttingStock.leastGpus(shares));
    // The solver's last digits mean nothing. Without a GPU pod this is 0 over 0.
    return Math.rint(1e4 * 100 * demandMilli / WHOLE_GPU / gpus) / 1e4;
  }

  /** Those grow with the nodes and not with the demand, so the mix has no fixed proportions. */
  private static boolean nodesOwnPodsTakeGpus(Settings settings, Population pods) {
    return Stream.concat(pods.residents().stream(), pods.daemons().stream())
            .anyMatch(pod -> !pod.isOrdinary() && pod.shape().gpuCount() > 0)
        || Stream.of(settings.cluster().objects(), settings.workload().objects())
            .flatMap(objects -> objects.daemonSets().stream())
            .anyMatch(daemonSet -> daemonSet.shape().gpuCount() > 0);
  }

  /** What the request takes of each of its GPUs; -1 unless that is the same on every node. */
  private static int milliOn(List<NodeType> types, PodShape shape) {
    GpuNeed need = shape.need();
    if (shape.claimsGpus() || need.needsCards() || !need.further().isEmpty()) {
      return -1;
    }
    int[] sizes =
        types.stream()
            .distinct()
            .mapToInt(type -> NodeState.empty(type).sized(shape).gpuMilli())
            .distinct()
            .toArray();
    return sizes.length == 1 ? sizes[0] : -1;
  }
}
