package org.gpusweep.engine.queue;

import org.gpusweep.model.SideStream;

/**
 * Random bits that depend on the seed, the pod and the purpose, and not on the order of asking. So
 * a pod's times are the same under every policy, and a change to one stage moves no other's.
 */
final class Draws {
  private final long salt;

  Draws(long seed) {
    salt = SideStream.of(seed, "times").nextLong();
  }

  long duration(long pod) {
    return bits(pod, -1);
  }

  /** The bits for a pod's nth piece of work in a stage. */
  long service(long pod, Stage stage, int nth) {
    return bits(pod, (long) stage.word().hashCode() << 32 | nth);
  }

  private long bits(long pod, long purpose) {
    return mix(mix(salt + pod * 0x9E3779B97F4A7C15L) + purpose * 0x9E3779B97F4A7C15L);
  }

  /** SplitMix64's finaliser. */
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
