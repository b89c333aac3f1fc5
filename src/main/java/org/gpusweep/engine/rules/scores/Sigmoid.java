package org.gpusweep.engine.rules.scores;

/** FGD's map from a fall in fragmentation, in milli, to a score from 0 to 100. */
final class Sigmoid {
  /** Far above the rounding error of an estimate. */
  private static final double MARGIN_MILLI = 1e-4;

  /** The score is 0 below minus this, and 99 from this until the sigmoid rounds to 1. */
  private static final int RANGE_MILLI = 4608;

  private static final int SATURATION_MILLI = 30_000;

  /** Narrower than any step, so that a cell holds at most one. */
  private static final int CELL_MILLI = 16;

  /** The gain at which each score begins. */
  private static final double[] STEPS = new double[101];

  private static final byte[] SCORE_AT_CELL_START = new byte[2 * RANGE_MILLI / CELL_MILLI + 1];

  static {
    for (int score = 0; score <= 100; score++) {
      STEPS[score] = 1000 * StrictMath.log(score / (100.0 - score));
    }
    for (int cell = 0; cell < SCORE_AT_CELL_START.length; cell++) {
      SCORE_AT_CELL_START[cell] = (byte) of(cell * CELL_MILLI - RANGE_MILLI);
    }
  }

  private Sigmoid() {}

  static int of(double gainMilli) {
    return (int) (1 / (1 + StrictMath.exp(-gainMilli / 1000)) * 100);
  }

  /** The score of every gain that is close to this one; if they differ, minus the highest. */
  static int ofEstimate(double gainMilli) {
    if (gainMilli <= -RANGE_MILLI) {
      return 0;
    }
    if (gainMilli >= RANGE_MILLI) {
      return gainMilli < SATURATION_MILLI ? 99 : -100;
    }
    int score = SCORE_AT_CELL_START[(int) (gainMilli + RANGE_MILLI) / CELL_MILLI];
    double pastNext = gainMilli - STEPS[score + 1];
    if (Math.abs(pastNext) < MARGIN_MILLI) {
      return -(score + 1);
    }
    if (gainMilli - STEPS[score] < MARGIN_MILLI) {
      return -score;
    }
    return pastNext > 0 ? score + 1 : score;
  }

  /** Whether rounding cannot have decided that result of {@link #ofEstimate}. */
  static boolean isSure(int estimate) {
    return estimate >= 0;
  }

  static int atMost(int estimate) {
    return Math.abs(estimate);
  }
}
