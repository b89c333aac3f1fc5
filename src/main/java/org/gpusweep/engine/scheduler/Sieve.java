package org.gpusweep.engine.scheduler;

import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * What a shape asks for, coarsely and in one word, so that most nodes it does not fit are ruled out
 * without a look at their states. It never rules out a node that fits.
 *
 * <p>The word has a field each for GPU, CPU and memory. A node's word has a guard bit above each
 * field, which survives a subtraction if it offers enough, and one bit for its GPU model.
 */
final class Sieve {
  private static final int FIELD_BITS = 15;
  private static final long MOST = (1 << (FIELD_BITS - 1)) - 1;
  private static final long GUARDS =
      (MOST + 1) * (1 + (1L << FIELD_BITS) + (1L << (2 * FIELD_BITS)));
  private static final int FIRST_MODEL_BIT = 3 * FIELD_BITS;
  private static final int CPU_SHIFT = 5;
  private static final int MEMORY_SHIFT = 28;

  private final long asked;

  /** The guards, and the bits of the models that the shape refuses. */
  private final long tested;

  Sieve(PodShape pod) {
    asked = pack(Resource.GPU.asked().applyAsLong(pod), pod.cpuMilli(), pod.memoryBytes());
    long refused = pod.gpuModels().isEmpty() || pod.claimsGpus() ? 0 : -1L << FIRST_MODEL_BIT;
    for (String model : pod.gpuModels()) {
      refused &= ~bitOf(model);
    }
    tested = GUARDS | refused;
  }

  static long offeredBy(NodeState node) {
    long gpu = Resource.GPU.offered().applyAsLong(node);
    return pack(gpu, node.freeCpuMilli(), node.freeMemoryBytes())
        | GUARDS
        | bitOf(node.type().gpuModel());
  }

  boolean passes(long offered) {
    return ((offered - asked) & tested) == GUARDS;
  }

  private static long pack(long gpuMilli, long cpuMilli, long memoryBytes) {
    return Math.min(gpuMilli, MOST)
        | Math.min(cpuMilli >> CPU_SHIFT, MOST) << FIELD_BITS
        | Math.min(memoryBytes >> MEMORY_SHIFT, MOST) << (2 * FIELD_BITS);
  }

  private static long bitOf(String model) {
    return 1L << (FIRST_MODEL_BIT + Math.floorMod(model.hashCode(), Long.SIZE - FIRST_MODEL_BIT));
  }
}
