package org.gpusweep.model;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a pod takes of a node's GPUs where its own figures do not say: it asks by memory or by
 * claims, or the node shares its GPUs out. {@code shared} is null on a node that offers whole ones.
 */
final class GpuSizing {
  private GpuSizing() {}

  /** See {@link NodeState#gpuShortage}. */
  static @Nullable String shortage(PodShape pod, NodeState node, @Nullable SharedGpus shared) {
    if (pod.gpuCount() == 0) {
      return null;
    }
    if (pod.claimsGpus()) {
      return node.canServeClaims(pod) ? null : "";
    }
    if (shared != null) {
      return shared.shortage(pod);
    }
    GpuNeed need = pod.need();
    int milli = need.milliOn(node.type().layout().memoryMib());
    boolean offered = !need.needsCards() && need.further().isEmpty();
    return offered && devicesWith(milli, node).count() >= need.count() ? null : "";
  }

  /** See {@link NodeState#sized}. */
  static PodShape resized(PodShape pod, NodeState node, @Nullable SharedGpus shared) {
    GpuNeed need = pod.need();
    int milli;
    double gpus;
    if (pod.claimsGpus() || shared instanceof DeviceUse) {
      gpus = shared instanceof DeviceUse ? shared.gpusFor(pod) : 0;
      if (gpus == 0) {
        return pod.toBuilder().gpus(0, 0).build();
      }
      // Instances on several GPUs may add up to more than is free in one piece.
      int piece = Math.max(node.freeGpus() * WHOLE_GPU, node.mostFreeMilli());
      milli = Math.min(SharedGpus.floorMilli(gpus), piece);
    } else if (shared == null) {
      int each = Math.min(WHOLE_GPU, need.milliOn(node.type().layout().memoryMib()));
      milli = each < WHOLE_GPU ? each : need.count() * WHOLE_GPU;
      gpus = (double) need.count() * each / WHOLE_GPU;
    } else {
      milli = shared.milliEach(pod);
      gpus = shared.gpusFor(pod);
    }
    return pod.toBuilder()
        .gpus(Math.max(1, milli / WHOLE_GPU), Math.max(1, Math.min(milli, WHOLE_GPU)))
        .need(need, gpus)
        .build();
  }

  /** See {@link NodeState#gpusFor}. */
  static int[] gpusFor(PodShape pod, NodeState node, @Nullable SharedGpus shared, int preferred) {
    if (pod.gpuCount() == 0 || pod.claimsGpus()) {
      return new int[0];
    }
    if (shared != null) {
      return shared.devicesFor(pod, preferred);
    }
    return devicesWith(node.sized(pod).gpuMilli(), node)
        .boxed()
        .sorted(Comparator.comparingInt(gpu -> gpu == preferred ? -1 : node.freeMilli(gpu)))
        .limit(pod.need().count())
        .mapToInt(Integer::intValue)
        .sorted()
        .toArray();
  }

  private static IntStream devicesWith(int milli, NodeState node) {
    return IntStream.range(0, node.gpuCount()).filter(device -> node.freeMilli(device) >= milli);
  }
}
