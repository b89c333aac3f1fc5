package org.gpusweep.engine.queue;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@code replay: queued}.
 *
 * @param timelineIntervalMs 0 to derive it from the length of the run
 */
public record QueueSettings(
    Rule rule, Load load, Pool pool, StartupSettings startup, Agent agent, long timelineIntervalMs)
    implements Serializable {

  /** The value of a count that has no limit. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  public static final QueueSettings DEFAULT =
      new QueueSettings(Rule.ANY_FIT, Load.DEFAULT, Pool.NONE, StartupSettings.OFF, Agent.NONE, 0);

  /** Who goes next. Both take pods by priority, then by age. */
  public enum Rule {
    /** A pod that does not fit is passed over. */
    ANY_FIT,
    /** A pod that does not fit blocks everyone behind it. */
    FIFO
  }

  /**
   * Durations, and the Poisson stream.
   *
   * @param defaultDuration for pods whose input gives none
   * @param streamPods 0 to make the stream long enough to settle
   * @param warmUp the share of the stream's pods that statistics leave out
   */
  public record Load(
      long maxDurationMs, @Nullable Time defaultDuration, int streamPods, double warmUp)
      implements Serializable {
    public static final long NO_CAP = Long.MAX_VALUE;
    public static final Load DEFAULT = new Load(NO_CAP, null, 0, 0.2);
  }

  /**
   * The admission stage.
   *
   * @param maxPods the most live pods of a pool, idle ones included
   * @param minIdle how many started pods a pool keeps ready for jobs
   */
  public record Pool(int maxPods, int minIdle, Per per) implements Serializable {
    public static final Pool NONE = new Pool(UNLIMITED, 0, Per.WORKLOAD);

    /** Which pods share a pool. */
    public enum Per {
      WORKLOAD,
      NAMESPACE,
      TEMPLATE
    }

    boolean isOn() {
      return maxPods != UNLIMITED || minIdle > 0;
    }
  }

  /**
   * A node agent that runs a watcher for each task, each scanning all processes at an interval.
   *
   * @param scanCoreS the CPU seconds of one scan, whatever the number of tasks
   * @param scanPerTaskCoreS the further CPU seconds of one scan for each task on the node
   */
  public record Agent(
      double baseCores, double scanCoreS, double scanPerTaskCoreS, long intervalMs, int maxTasks)
      implements Serializable {
    public static final Agent NONE = new Agent(0, 0, 0, 5000, UNLIMITED);

    /** Whether the agent costs anything. */
    public boolean isOn() {
      return baseCores > 0 || scanCoreS > 0 || scanPerTaskCoreS > 0;
    }

    public double overheadCores(int tasks) {
      return tasks * (scanCoreS + scanPerTaskCoreS * tasks) * 1000 / intervalMs;
    }
  }

  public QueueSettings with(Rule other) {
    return new QueueSettings(other, load, pool, startup, agent, timelineIntervalMs);
  }

  public QueueSettings with(Load other) {
    return new QueueSettings(rule, other, pool, startup, agent, timelineIntervalMs);
  }

  public QueueSettings with(Pool other) {
    return new QueueSettings(rule, load, other, startup, agent, timelineIntervalMs);
  }

  public QueueSettings with(StartupSettings other) {
    return new QueueSettings(rule, load, pool, other, agent, timelineIntervalMs);
  }

  public QueueSettings with(Agent other) {
    return new QueueSettings(rule, load, pool, startup, other, timelineIntervalMs);
  }

  public QueueSettings withTimelineInterval(long otherMs) {
    return new QueueSettings(rule, load, pool, startup, agent, otherMs);
  }
}
