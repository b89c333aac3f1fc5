package org.gpusweep.model;

import java.util.Random;

/** Random streams that a seed fixes apart from the main one, so that runs stay paired. */
@Internal
public final class SideStream {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private SideStream() {}

  /** The stream of this seed for one purpose. {@link Random} is the same in every JVM. */
  public static Random of(long seed, String purpose) {
    // Random's first draws are alike for neighbouring seeds.
    return new Random(mix(seed * GOLDEN + purpose.hashCode()));
  }

  /** The nth value of the SplitMix64 stream that starts from this state. */
  public static long nth(long state, long nth) {
    return mix(state + nth * GOLDEN);
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
