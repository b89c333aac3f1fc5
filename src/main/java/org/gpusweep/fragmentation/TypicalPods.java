package org.gpusweep.fragmentation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.DeviceClaims;
import org.gpusweep.model.Internal;
import org.gpusweep.model.Names;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** Chooses the most common kinds of pod in a workload to stand for the demand to come. */
@Internal
public final class TypicalPods {
  private static final Comparator<Map.Entry<PodShape, Double>> HEAVIEST_FIRST =
      Map.Entry.<PodShape, Double>comparingByValue()
          .thenComparingLong(group -> group.getKey().cpuMilli())
          .thenComparingInt(group -> group.getKey().gpuMilli())
          .thenComparingInt(group -> group.getKey().gpuCount())
          .thenComparing(group -> group.getKey().gpuSpec(), Names::compare)
          .reversed();

  private TypicalPods() {}

  /** The number of ordinary pods of each shape, in order of first appearance. */
  public static Map<PodShape, Integer> mixOf(List<Pod> pods) {
    Map<PodShape, int[]> counts = new LinkedHashMap<>();
    for (Pod pod : pods) {
      if (pod.isOrdinary()) {
        counts.computeIfAbsent(pod.shape(), shape -> new int[1])[0]++;
      }
    }
    Map<PodShape, Integer> mix = new LinkedHashMap<>();
    counts.forEach((shape, count) -> mix.put(shape, count[0]));
    return mix;
  }

  /** The typical pods of a mix, most likely first. */
  public static List<TypicalPod> of(Map<PodShape, Integer> mix, TypicalPodSettings settings) {
    List<Map.Entry<PodShape, Double>> groups = new ArrayList<>(weigh(mix, settings).entrySet());
    groups.sort(HEAVIEST_FIRST);
    double total = 0;
    for (Map.Entry<PodShape, Double> group : groups) {
      total += group.getValue();
    }
    int taken = 0;
    double covered = 0;
    while (taken < groups.size() && covered < settings.threshold() * total / 100) {
      for (int i = 0; i < settings.step() && taken < groups.size(); i++) {
        covered += groups.get(taken++).getValue();
      }
    }
    // Scores are truncated, so the order of these divisions can decide a placement.
    double coverage = taken < groups.size() ? covered / total : 1;
    List<TypicalPod> typical = new ArrayList<>(taken);
    for (Map.Entry<PodShape, Double> group : groups.subList(0, taken)) {
      typical.add(new TypicalPod(group.getKey(), group.getValue() / total / coverage));
    }
    return List.copyOf(typical);
  }

  /** A shape with the pod's GPU request, that much CPU and nothing else. */
  static PodShape gpusOf(PodShape pod, long cpuMilli) {
    DeviceClaims claims = pod.claims();
    return PodShape.builder(cpuMilli, 0)
        .gpus(pod.gpuCount(), pod.gpuMilli())
        .gpuSpec(claims == null || claims.models().isEmpty() ? pod.gpuSpec() : claims.models())
        .gpuResource(pod.gpuResource())
        .build();
  }

  /** Which of them may use the GPUs of such a node. Types that agree in this measure alike. */
  public static BitSet accepting(List<TypicalPod> typicalPods, NodeType type) {
    BitSet accepting = new BitSet();
    for (int i = 0; i < typicalPods.size(); i++) {
      accepting.set(i, typicalPods.get(i).shape().accepts(type));
    }
    return accepting;
  }

  private static Map<PodShape, Double> weigh(
      Map<PodShape, Integer> mix, TypicalPodSettings settings) {
    Map<PodShape, Double> weights = new LinkedHashMap<>();
    mix.forEach(
        (shape, count) -> {
          if (shape.gpuCount() > 0 || settings.cpuPods()) {
            weights.merge(gpusOf(shape, shape.scoredCpuMilli()), (double) count, Double::sum);
          }
        });
    weights.replaceAll(
        (group, count) ->
            group.isShare() ? count : count * (1 + group.gpuCount() * settings.gpuWeight()));
    return weights;
  }
}
