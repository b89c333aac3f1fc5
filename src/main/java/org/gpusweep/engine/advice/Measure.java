package org.gpusweep.engine.advice;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * A way to size pods and nodes such that pods that fit a node together never sum to more than it.
 *
 * @param words an amount with its unit
 */
record Measure(
    ToLongFunction<PodShape> ofPod, ToLongFunction<NodeState> ofNode, LongFunction<String> words) {

  /** One device holds at most one, two or three pods of these sizes. */
  private static final int[] SLOT_MILLI = {WHOLE_GPU, 501, 334, 251};

  /** Plain resources come first, so that a shortage is put in the plainest words. */
  static List<Measure> allFor(Collection<PodShape> shapes) {
    List<Measure> all = new ArrayList<>();
    all.add(
        new Measure(PodShape::demandMilli, NodeState::idleMilli, n -> thousandths(n) + " GPUs"));
    all.add(
        new Measure(PodShape::cpuMilli, NodeState::freeCpuMilli, n -> thousandths(n) + " CPUs"));
    all.add(
        new Measure(PodShape::memoryBytes, NodeState::freeMemoryBytes, n -> mib(n) + " of memory"));
    all.add(
        new Measure(
            pod -> 1,
            node -> Math.max(0, node.type().maxPods() - node.pods()),
            n -> n + " pod slots"));
    SortedSet<String> counters = new TreeSet<>();
    SortedSet<Integer> gpuCounts = new TreeSet<>();
    for (PodShape shape : shapes) {
      counters.addAll(shape.counters().keySet());
      gpuCounts.add(shape.gpuCount());
    }
    for (String name : counters) {
      all.add(
          new Measure(
              pod -> pod.counters().getOrDefault(name, 0L),
              node -> node.freeCounter(name),
              n -> n + " " + name));
    }
    for (int count : gpuCounts.tailSet(2)) {
      all.add(
          new Measure(
              pod -> pod.gpuCount() / count,
              node -> node.freeGpus() / count,
              n -> n + " sets of " + count + " GPUs on one node"));
    }
    for (int milli : SLOT_MILLI) {
      all.add(
          new Measure(
              pod -> (long) pod.gpuCount() * (pod.gpuMilli() / milli),
              node -> slots(node, milli),
              n ->
                  n + (milli == WHOLE_GPU ? " whole GPUs" : " slices of " + milli + " GPU milli")));
    }
    return all;
  }

  private static long slots(NodeState node, int milli) {
    long slots = 0;
    for (int device = 0; device < node.gpuCount(); device++) {
      slots += node.freeMilli(device) / milli;
    }
    return slots;
  }

  static String thousandths(long milli) {
    return BigDecimal.valueOf(milli, 3).stripTrailingZeros().toPlainString();
  }

  static String mib(long bytes) {
    BigDecimal mib =
        BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1 << 20), 3, RoundingMode.UP);
    return mib.stripTrailingZeros().toPlainString() + " MiB";
  }
}
