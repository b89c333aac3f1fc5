package org.gpusweep.study.sweep;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Knows how many runs unfinished tasks have tried and which they are at, from the executors'
 * heartbeats.
 */
final class RunningTasks extends SparkListener {
  private final long accumulator;
  private final Map<Long, Long> tried = new HashMap<>();
  private final long currentAccumulator;
  private final Map<Long, InHand> inHand = new HashMap<>();
  private boolean anyStarted;

  private record InHand(int run, long sinceNanos) {}

  RunningTasks(long accumulator, long currentAccumulator) {
    this.currentAccumulator = currentAccumulator;
    this.accumulator = accumulator;
  }

  @Override
  public synchronized void onTaskStart(SparkListenerTaskStart start) {
    anyStarted = true;
    tried.put(start.taskInfo().taskId(), 0L);
  }

  @Override
  public synchronized void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate update) {
    for (var task : CollectionConverters.asJava(update.accumUpdates())) {
      for (AccumulableInfo value : CollectionConverters.asJava(task._4())) {
        if (value.id() == accumulator && value.update().isDefined()) {
          tried.replace((Long) task._1(), (Long) value.update().get());
        } else if (value.id() == currentAccumulator && value.update().isDefined()) {
          InHand now = new InHand(((Long) value.update().get()).intValue() - 1, System.nanoTime());
          inHand.merge((Long) task._1(), now, (old, next) -> old.run == next.run ? old : next);
        }
      }
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
    tried.remove(end.taskInfo().taskId());
  }

  synchronized long tried() {
    return tried.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The indices of the runs that have been in hand for so long. */
  synchronized List<Integer> olderThan(long millis) {
    inHand.keySet().retainAll(tried.keySet());
    return inHand.values().stream()
        .filter(each -> each.run >= 0 && (System.nanoTime() - each.sinceNanos) / 1e6 >= millis)
        .map(InHand::run)
        .toList();
  }

  synchronized boolean anyStarted() {
    return anyStarted;
  }
}
