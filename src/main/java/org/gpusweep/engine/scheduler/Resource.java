package org.gpusweep.engine.scheduler;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * One thing that pods take from nodes. A pod fits a node whose GPUs it accepts exactly if it asks
 * for no more of any resource than is on offer: {@link NodeState#fits} is that test, unrolled for
 * speed. Whatever words a shortage, counts copies or indexes requests goes through here.
 *
 * @param name Kubernetes' own, except for GPUs
 * @param offered the most that one more pod could take
 * @param number words an amount, before its {@code unit}
 */
public record Resource(
    String name,
    ToLongFunction<PodShape> asked,
    ToLongFunction<NodeState> offered,
    LongFunction<String> number,
    String unit) {
  /**
   * A pod takes whole devices, or part of one. Where its size depends on the node, these amounts
   * rule out only a node with nothing free, and {@link NodeState#hasGpusFor} decides.
   */
  public static final Resource GPU =
      new Resource(
          "gpu",
          pod -> pod.claimsGpus() ? 0 : pod.isSized() ? 1 : pod.demandMilli(),
          node ->
              node.mostFreeMilli() > 0 && node.type().layout().isShared()
                  ? Integer.MAX_VALUE
                  : Math.max(node.freeGpus() * PodShape.WHOLE_GPU, node.mostFreeMilli()),
          Resource::thousandths,
          "GPUs");

  public static final Resource CPU =
      new Resource(
          "cpu", PodShape::cpuMilli, NodeState::freeCpuMilli, Resource::thousandths, "CPUs");
  public static final Resource MEMORY =
      new Resource(
          "memory", PodShape::memoryBytes, NodeState::freeMemoryBytes, Resource::mib, "of memory");
  public static final Resource PODS =
      new Resource(
          "pods",
          pod -> 1,
          node -> Math.max(0, node.type().maxPods() - node.pods()),
          Long::toString,
          "pod slot(s)");

  /** An extended resource, or any other that is only counted. */
  public static Resource counter(String name) {
    return new Resource(
        name,
        pod -> pod.counters().getOrDefault(name, 0L),
        node -> node.freeCounter(name),
        Long::toString,
        name);
  }

  /** Those of which the node has too little for the pod. */
  public static List<Resource> lacking(PodShape pod, NodeState node) {
    List<Resource> all = new ArrayList<>(List.of(CPU, MEMORY));
    pod.counters().keySet().forEach(name -> all.add(counter(name)));
    all.add(PODS);
    all.removeIf(each -> each.asked.applyAsLong(pod) <= each.offered.applyAsLong(node));
    if (!node.hasGpusFor(pod)) {
      all.add(0, GPU);
    }
    return all;
  }

  /** At least as many as the copies of the pod that the node could take. */
  public static long copies(PodShape pod, NodeState node) {
    long byGpu =
        !node.isPlain(pod)
            ? Long.MAX_VALUE
            : pod.isShare() ? slices(node, pod.gpuMilli()) : GPU.times(pod, node);
    return Math.min(byGpu, Math.min(CPU.times(pod, node), MEMORY.times(pod, node)));
  }

  /** How many pieces of this size the node's devices have free. */
  public static long slices(NodeState node, int milli) {
    long slices = 0;
    for (int device = 0; device < node.gpuCount(); device++) {
      slices += node.freeMilli(device) / milli;
    }
    return slices;
  }

  /** An amount with its unit. */
  public String words(long amount) {
    return number.apply(amount) + " " + unit;
  }

  private long times(PodShape pod, NodeState node) {
    long each = asked.applyAsLong(pod);
    return each == 0 ? Long.MAX_VALUE : offered.applyAsLong(node) / each;
  }

  private static String thousandths(long milli) {
    return BigDecimal.valueOf(milli, 3).stripTrailingZeros().toPlainString();
  }

  private static String mib(long bytes) {
    BigDecimal mib =
        BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1 << 20), 3, RoundingMode.UP);
    return mib.stripTrailingZeros().toPlainString() + " MiB";
  }
}
