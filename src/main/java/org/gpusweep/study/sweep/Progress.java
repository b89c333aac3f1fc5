package org.gpusweep.study.sweep;

/** Is told how a sweep is going, on the thread that started it. */
public interface Progress {
  /**
   * Called several times a second while there is work.
   *
   * @param tried of the runs to compute, with those not yet published; it falls if a task is lost
   */
  void advanced(long tried, long toCompute);

  /** Something that the user should know, in one line. */
  void warn(String text);
}
