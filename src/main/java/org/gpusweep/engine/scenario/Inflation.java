package org.gpusweep.engine.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.model.Gang;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;

/** Brings a workload's GPU demand to a multiple of capacity, by dropping or copying pods. */
public final class Inflation {
  /** The most pods that inflation may be expected to give one run. */
  public static final long MAX_PODS = 20_000_000;

  private Inflation() {}

  /** Refuses a ratio that copies of these pods cannot reach. */
  public static void check(double ratio, long capacityMilli, List<Pod> originals) {
    long demand = demandOf(originals);
    if (capacityMilli == 0) {
      throw new InputException("inflation: the cluster has no GPUs");
    }
    if (demand == 0) {
      throw new InputException("inflation: no pod of the workload asks for a GPU");
    }
    double pods = ratio * capacityMilli / demand * originals.size();
    if (pods > MAX_PODS) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "inflation: %s needs about %,.0f pods, and the limit is %,d",
              ratio,
              pods,
              MAX_PODS));
    }
  }

  /**
   * The pods with the target demand.
   *
   * @param pods in arrival order; copies are appended to this list
   * @param originals the pods to copy, sorted by name
   * @param fixedMilli the demand of pods that count but cannot be dropped
   */
  static List<Pod> apply(
      List<Pod> pods, List<Pod> originals, long fixedMilli, double targetMilli, GoRandom random) {
    long demand = fixedMilli + demandOf(pods);
    if (demand > targetMilli) {
      return drop(pods, demand, targetMilli, random);
    }
    if (demand < targetMilli) {
      for (int copies = 0; ; copies++) {
        Pod original = originals.get(random.below(originals.size()));
        // simon tests one GPU's milli, not the pod's demand, so the last copy may overshoot.
        if (demand + original.shape().gpuMilli() > targetMilli) {
          break;
        }
        pods.add(original.copy(original.name() + "-tuned-" + copies));
        demand += original.shape().demandMilli();
      }
    }
    return pods;
  }

  /** The GPU milli that the pods ask for in all. */
  public static long demandOf(List<Pod> pods) {
    long demand = 0;
    for (Pod pod : pods) {
      demand += pod.shape().demandMilli();
    }
    return demand;
  }

  /** Drops pods by their index among those left, which a Fenwick tree finds without shifting. */
  private static List<Pod> drop(List<Pod> pods, long demand, double targetMilli, GoRandom random) {
    int size = pods.size();
    int[] left = new int[size + 1];
    for (int i = 1; i <= size; i++) {
      left[i] = i & -i;
    }
    boolean[] dropped = new boolean[size];
    for (int remaining = size; remaining > 0 && demand > targetMilli; remaining--) {
      int skip = random.below(remaining);
      int index = 0;
      for (int step = Integer.highestOneBit(size); step > 0; step >>= 1) {
        if (index + step <= size && left[index + step] <= skip) {
          index += step;
          skip -= left[index];
        }
      }
      for (int i = index + 1; i <= size; i += i & -i) {
        left[i]--;
      }
      dropped[index] = true;
      demand -= pods.get(index).shape().demandMilli();
    }
    List<Pod> kept = new ArrayList<>();
    Map<String, Integer> lostByGang = new HashMap<>();
    for (int i = 0; i < size; i++) {
      if (!dropped[i]) {
        kept.add(pods.get(i));
      } else if (pods.get(i).spec().gang().minMember() > 0) {
        lostByGang.merge(pods.get(i).spec().gang().name(), 1, Integer::sum);
      }
    }
    if (!lostByGang.isEmpty()) {
      kept.replaceAll(
          pod -> withSmallerGang(pod, lostByGang.getOrDefault(pod.spec().gang().name(), 0)));
    }
    return kept;
  }

  /** A gang does not wait for the members that were dropped. */
  private static Pod withSmallerGang(Pod pod, int lost) {
    Gang gang = pod.spec().gang();
    Gang smaller = new Gang(gang.name(), Math.max(1, gang.minMember() - lost));
    return lost == 0
        ? pod
        : new Pod(pod.name(), pod.shape(), pod.spec().withGang(smaller), pod.times(), pod.pin());
  }
}
