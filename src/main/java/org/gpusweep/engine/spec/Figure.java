package org.gpusweep.engine.spec;

/** A column of {@code runs}, as a ranked table shows it. The constants also settle ranks. */
public record Figure(String column, String heading, int decimals) {
  public static final Figure ALLOCATED = new Figure("allocated_pct", "allocated %", 2);
  public static final Figure ALLOCATED_MILLI = new Figure("allocated_milli", "allocated milli", 0);
  public static final Figure CEILING = new Figure("ceiling_pct", "ceiling %", 2);
  public static final Figure FRAGMENTED = new Figure("fragmented_pct", "fragmented %", 2);
  public static final Figure UNPLACED = new Figure("pods_unplaced", "unplaced", 1);
  public static final Figure ALLOCATED_MEAN = new Figure("allocated_mean_pct", "allocated %", 2);
  public static final Figure JOB_WAIT = new Figure("job_wait_mean_s", "mean job wait s", 1);
  public static final Figure JOB_COMPLETION =
      new Figure("job_completion_mean_s", "mean job completion s", 1);
  public static final Figure PREEMPTIONS = new Figure("preemptions", "preemptions", 1);
  public static final Figure LOST = new Figure("lost_gpu_hours", "lost GPU-hours", 1);
  public static final Figure SATURATED = new Figure("agent_saturated_s", "saturated s", 1);
}
