package org.gpusweep.engine.core;

/**
 * The stream that Go's {@code math/rand} (version 1) gives for a seed, an additive lagged Fibonacci
 * generator. simon draws from it, so matching it matches the FGD paper seed for seed.
 */
public final class GoRandom {
  private static final int LENGTH = 607;
  private static final int FEED = 334;
  private static final long MODULUS = Integer.MAX_VALUE;
  private static final long WARM_UP_DRAWS = 7_800_000_000_000L;

  /** What Go mixes into every seeded state. Never changed after this. */
  private static final long[] COOKED = advance(fill(1, 20, 10), WARM_UP_DRAWS);

  private final long[] words;
  private int tap;
  private int feed = FEED;

  public GoRandom(long seed) {
    long x = Math.floorMod(seed, MODULUS);
    words = fill(x == 0 ? 89_482_311 : x, 40, 20);
    for (int i = 0; i < LENGTH; i++) {
      words[i] ^= COOKED[i];
    }
  }

  /** The next 63 bits. */
  public long draw() {
    tap = (tap == 0 ? LENGTH : tap) - 1;
    feed = (feed == 0 ? LENGTH : feed) - 1;
    words[feed] += words[tap];
    return words[feed] & Long.MAX_VALUE;
  }

  /** A number from 0 to n - 1, as Go's {@code Intn} gives it. */
  public int below(int n) {
    int value = (int) (draw() >> 32);
    if ((n & (n - 1)) == 0) {
      return value & (n - 1);
    }
    // The remainder is below n, so most draws need no division for their limit.
    while (value > Integer.MAX_VALUE - n && value > Integer.MAX_VALUE - (1L << 31) % n) {
      value = (int) (draw() >> 32);
    }
    return value % n;
  }

  /** A number from 0 to n - 1, as Go's {@code Shuffle} picks it. */
  public int pick(int n) {
    long product = (draw() >> 31) * n;
    // The remainder is below n, so most draws need no division.
    while ((product & 0xFFFF_FFFFL) < n && (product & 0xFFFF_FFFFL) < (1L << 32) % n) {
      product = (draw() >> 31) * n;
    }
    return (int) (product >> 32);
  }

  private static long[] fill(long x, int highShift, int middleShift) {
    long[] words = new long[LENGTH];
    for (int i = 0; i < 20; i++) {
      x = next(x);
    }
    for (int i = 0; i < LENGTH; i++) {
      long high = next(x);
      long middle = next(high);
      x = next(middle);
      words[i] = (high << highShift) ^ (middle << middleShift) ^ x;
    }
    return words;
  }

  private static long next(long x) {
    return 48_271 * x % MODULUS;
  }

  /** The state after that many draws, by raising x to that power modulo the recurrence. */
  private static long[] advance(long[] state, long draws) {
    long[] sequence = new long[2 * LENGTH];
    for (int k = 0; k < sequence.length; k++) {
      sequence[k] =
          k < LENGTH
              ? state[Math.floorMod(FEED - 1 - k, LENGTH)]
              : sequence[k - LENGTH] + sequence[k - LENGTH + FEED];
    }
    long[] power = new long[2 * LENGTH];
    power[0] = 1;
    for (int bit = 63 - Long.numberOfLeadingZeros(draws); bit >= 0; bit--) {
      power = square(power, (int) (draws >> bit & 1));
    }
    long[] advanced = new long[LENGTH];
    for (int k = 0; k < LENGTH; k++) {
      advanced[Math.floorMod(FEED - 1 - draws - k, LENGTH)] = dot(power, sequence, k);
    }
    return advanced;
  }

  /** The polynomial squared and times x to the shift, modulo x^607 - x^334 - 1. */
  private static long[] square(long[] polynomial, int shift) {
    long[] result = new long[2 * LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      if (polynomial[i] != 0) {
        addProductsOf(i, polynomial, result, i + shift);
      }
    }
    for (int degree = result.length - 1; degree >= LENGTH; degree--) {
      result[degree - LENGTH + FEED] += result[degree];
      result[degree - LENGTH] += result[degree];
    }
    return result;
  }

  private static void addProductsOf(int i, long[] polynomial, long[] into, int offset) {
    into[offset + i] += polynomial[i] * polynomial[i];
    long twice = 2 * polynomial[i];
    for (int j = i + 1; j < LENGTH; j++) {
      into[offset + j] += twice * polynomial[j];
    }
  }

  private static long dot(long[] coefficients, long[] sequence, int offset) {
    long sum = 0;
    for (int j = 0; j < LENGTH; j++) {
      sum += coefficients[j] * sequence[offset + j];
    }
    return sum;
  }
}
