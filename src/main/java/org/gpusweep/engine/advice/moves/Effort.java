package org.gpusweep.engine.advice.moves;

/** Limits a search by its steps and not by the clock, so that its answer is the same everywhere. */
final class Effort {
  private long left;

  /** A step is about one test of a pod against a node's resources. */
  Effort(long steps) {
    left = steps;
  }

  void spend(long steps) {
    left -= steps;
  }

  long left() {
    return left;
  }

  boolean isSpent() {
    return left <= 0;
  }
}
