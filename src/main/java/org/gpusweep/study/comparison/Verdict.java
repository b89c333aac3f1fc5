package org.gpusweep.study.comparison;

/** What a paired difference shows. The words are stored in {@code comparisons}. */
public enum Verdict {
  BETTER("better"),
  WORSE("worse"),
  /** The interval lies on one side of zero, but the mean is tiny. */
  NEGLIGIBLE("too small to matter"),
  /** The interval holds zero. */
  UNCLEAR("no clear difference"),
  /** Equal on every shared seed, of two or more. */
  SAME("no difference"),
  ONE_SEED("one seed"),
  /** Each side has one result on every seed, so the seeds say nothing of how sure it is. */
  SEEDS_AGREE("seeds change nothing"),
  NO_SHARED_SEED("no shared seed"),
  /** A wait covers only pods that started, so here the waits are of different pods. */
  STARTS_MORE("starts more pods"),
  STARTS_FEWER("starts fewer pods"),
  /** The policy is the one that the others are compared with. */
  BASELINE("baseline");

  private final String words;

  Verdict(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }
}
