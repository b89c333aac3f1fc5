package org.gpusweep.study.sweep;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import scala.jdk.javaapi.CollectionConverters;

/** Counts the runs that unfinished tasks have tried, from the executors' heartbeats. */
final class RunningTasks extends SparkListener {
  private final long accumulator;
  private final Map<Long, Long> tried = new HashMap<>();
  private boolean anyStarted;

  RunningTasks(long accumulator) {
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

  synchronized boolean anyStarted() {
    return anyStarted;
  }
}
