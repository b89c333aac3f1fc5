package org.gpusweep.engine.advice;

/**
 * What holds for one seed under any policy.
 *
 * @param least fewer added nodes cannot place every pod; {@link #NEVER} if no number can
 * @param most more added nodes cannot either
 * @param reason why, if either rules out all large counts; otherwise empty
 */
record Bound(int least, int most, String reason) {
  static final int NEVER = Integer.MAX_VALUE;

  static Bound atLeast(int least) {
    return new Bound(least, NEVER, "");
  }

  static Bound never(String reason) {
    return new Bound(NEVER, -1, reason);
  }

  boolean allows(int count) {
    return least <= count && count <= most;
  }
}
