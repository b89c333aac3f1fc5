package org.gpusweep.study.job;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Inflation;
import org.gpusweep.engine.queue.QueueSettings;
import org.gpusweep.engine.queue.QueueSettings.Agent;
import org.gpusweep.engine.queue.QueueSettings.Load;
import org.gpusweep.engine.queue.QueueSettings.Pool;
import org.gpusweep.engine.queue.Time;

/** The settings of a queued replay. Those of its start-up stages are in {@link StartupKeys}. */
final class QueueKeys {
  /** A constant time above 0, in milliseconds. */
  private static final Type<Long> SPAN = Type.text(QueueKeys::span, Time::format);

  private static final Type<Double> CORES = Type.number(0, 1_000_000);

  private static final Key<QueueSettings.Rule> QUEUE =
      queued(
          Key.of(
              "queue",
              Type.word(QueueSettings.Rule.class),
              QueueSettings.DEFAULT.rule(),
              "any-fit passes over a pod that does not fit; in fifo it blocks those behind it."));

  private static final Key<Long> MAX_DURATION =
      queued(Key.optional("max_duration", SPAN, "Cuts longer durations to this, such as 1d."));

  private static final Key<Time> DEFAULT_DURATION =
      queued(
          Key.optional(
              "default_duration",
              StartupKeys.TIME,
              "The duration of a pod whose input gives none."));

  private static final Key<Long> TIMELINE_INTERVAL =
      queued(
          Key.optional(
              "timeline_interval", SPAN, "The step of the timeline. Without it, about 200 rows."));

  private static final Key<Integer> STREAM_PODS =
      streamed(
          Key.optional(
              "stream.pods",
              Type.whole(1, (int) Inflation.MAX_PODS),
              "How many pods the Poisson stream has. Without it, enough to settle."));

  private static final Key<Double> WARM_UP =
      streamed(
          Key.of(
              "stream.warm_up",
              Type.number(0, 0.99),
              Load.DEFAULT.warmUp(),
              "The share of the stream's pods that statistics leave out."));

  private static final Key<Integer> MAX_PODS =
      queued(Key.optional("pool.max_pods", StartupKeys.LIMIT, "The most live pods of a pool."));

  private static final Key<Integer> MIN_IDLE =
      queued(
          Key.of(
              "pool.min_idle",
              Type.whole(0, 100_000),
              Pool.NONE.minIdle(),
              "How many started pods a pool keeps ready for jobs."));

  private static final Key<Pool.Per> POOL_PER =
      Key.of(
              "pool.per",
              Type.word(Pool.Per.class),
              Pool.NONE.per(),
              "Which pods share a pool: workload, namespace or template.")
          .needs(
              "replay: queued, and pool.max_pods or pool.min_idle",
              values ->
                  CoreKeys.isQueued(values)
                      && (values.isChanged(MAX_PODS) || values.isChanged(MIN_IDLE)));

  private static final Key<Double> BASE_CORES =
      queued(
          Key.of(
              "agent.base_cores",
              CORES,
              Agent.NONE.baseCores(),
              "A node's load without any task."));

  private static final Key<Double> SCAN =
      queued(
          Key.of(
              "agent.scan_core_s",
              CORES,
              Agent.NONE.scanCoreS(),
              "The CPU seconds of one watcher's scan, whatever the number of tasks."));

  private static final Key<Double> SCAN_PER_TASK =
      queued(
          Key.of(
              "agent.scan_per_task_core_s",
              CORES,
              Agent.NONE.scanPerTaskCoreS(),
              "The further CPU seconds of one scan for each task on the node."));

  private static final Key<Long> SCAN_INTERVAL =
      Key.of("agent.interval", SPAN, Agent.NONE.intervalMs(), "The time between a watcher's scans.")
          .needs(
              "replay: queued, and agent.scan_core_s or agent.scan_per_task_core_s",
              values ->
                  CoreKeys.isQueued(values)
                      && (values.isChanged(SCAN) || values.isChanged(SCAN_PER_TASK)));

  private static final Key<Integer> MAX_TASKS =
      queued(Key.optional("agent.max_tasks", StartupKeys.LIMIT, "The most pods on a node."));

  static final List<Key<?>> KEYS =
      Stream.of(
              List.<Key<?>>of(
                  QUEUE,
                  MAX_DURATION,
                  DEFAULT_DURATION,
                  TIMELINE_INTERVAL,
                  STREAM_PODS,
                  WARM_UP,
                  MAX_PODS,
                  MIN_IDLE,
                  POOL_PER),
              StartupKeys.KEYS,
              List.<Key<?>>of(BASE_CORES, SCAN, SCAN_PER_TASK, SCAN_INTERVAL, MAX_TASKS))
          .flatMap(List::stream)
          .toList();

  private QueueKeys() {}

  static QueueSettings bind(Values values) {
    return new QueueSettings(
        values.get(QUEUE),
        new Load(
            Objects.requireNonNullElse(values.find(MAX_DURATION), Load.NO_CAP),
            values.find(DEFAULT_DURATION),
            Objects.requireNonNullElse(values.find(STREAM_PODS), 0),
            values.get(WARM_UP)),
        new Pool(StartupKeys.limit(values, MAX_PODS), values.get(MIN_IDLE), values.get(POOL_PER)),
        StartupKeys.bind(values),
        new Agent(
            values.get(BASE_CORES),
            values.get(SCAN),
            values.get(SCAN_PER_TASK),
            values.get(SCAN_INTERVAL),
            StartupKeys.limit(values, MAX_TASKS)),
        Objects.requireNonNullElse(values.find(TIMELINE_INTERVAL), 0L));
  }

  private static long span(String text) {
    long ms = Time.parseMillis(text);
    if (ms == 0) {
      throw new IllegalArgumentException("must be above 0");
    }
    return ms;
  }

  private static <T> Key<T> queued(Key<T> key) {
    return key.needs("replay: queued", CoreKeys::isQueued);
  }

  private static <T> Key<T> streamed(Key<T> key) {
    return key.needs(
        "replay: queued, and inflation",
        values -> CoreKeys.isQueued(values) && values.find(CoreKeys.INFLATION) != null);
  }
}
