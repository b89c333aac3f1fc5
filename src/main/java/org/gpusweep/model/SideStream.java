package org.gpusweep.model;

import java.util.Random;

/** Random streams that a seed fixes apart from the main one, so that runs stay paired. */
@Internal
public final class SideStream {
  private SideStream() {}

  /** The stream of this seed for one purpose. {@link Random} is the same in every JVM. */
  public static Random of(long seed, String purpose) {
    // SplitMix64's finaliser: Random's first draws are alike for neighbouring seeds.
    long mixed = seed * 0x9E3779B97F4A7C15L + purpose.hashCode();
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return new Random(mixed ^ (mixed >>> 31));
  }
}
