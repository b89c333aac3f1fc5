package org.gpusweep.plugin;

/** Builds a rule that keeps pods off some nodes. A job names it as its {@code filter}. */
public interface FilterFactory extends Extension {
  /**
   * Whether its verdicts never depend on what is free. They are then cached, which is much faster.
   */
  default boolean isFixed() {
    return false;
  }

  /** The rule for one run, on one thread. */
  NodeFilter create(Options options);
}
