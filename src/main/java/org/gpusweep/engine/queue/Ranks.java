package org.gpusweep.engine.queue;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodTimes;
import org.gpusweep.plugin.QueueOrder;
import org.gpusweep.plugin.QueuedJob;

/** Asks a {@link QueueOrder} about pods that wait or run together, which it shows as one job. */
record Ranks(QueueOrder order, boolean knowsDurations, Run run) {
  Request ranked(Request request) {
    return request.withRank(of(request.tasks()));
  }

  double of(List<Task> tasks) {

    double rank = order.rank(new View(tasks, this));
    if (Double.isNaN(rank)) {
      throw new InputException(
          "queue: the rank of " + tasks.get(0).pod().name() + " is not a number");
    }
    return rank + 0.0; // No negative zero.
  }

  private record View(List<Task> tasks, Ranks ranks) implements QueuedJob {
    @Override
    public long nowMs() {
      return ranks.run.clock().nowMs();
    }

    @Override
    public long arrivalMs() {
      return tasks.get(0).job().tasks().get(0).arrival().timeMs();
    }

    @Override
    public int pods() {
      return tasks.size();
    }

    @Override
    public long gpuMilli() {
      long milli = 0;
      for (Task task : tasks) {
        milli += task.shape().demandMilli();
      }
      return milli;
    }

    @Override
    public String tenant() {
      return tasks.get(0).arrival().original().tenant();
    }

    @Override
    public OptionalLong limitMs() {
      long limitMs = most(task -> task.arrival().original().times().limitMs());
      return limitMs == PodTimes.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(limitMs);
    }

    @Override
    public long serviceMs() {
      return most(task -> task.serviceMs(nowMs()));
    }

    @Override
    public boolean isRunning() {
      return tasks.get(0).isPlaced();
    }

    @Override
    public long remainingMs() {
      if (!ranks.knowsDurations) {
        throw new IllegalStateException(
            "a queue that reads remainingMs() must declare knowsDurations()");
      }
      return most(ranks.run::remainingMs);
    }

    private long most(ToLongFunction<Task> figure) {
      long most = Long.MIN_VALUE;
      for (Task task : tasks) {
        most = Math.max(most, figure.applyAsLong(task));
      }
      return most;
    }
  }
}
