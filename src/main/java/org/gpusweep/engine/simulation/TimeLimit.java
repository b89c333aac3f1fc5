package org.gpusweep.engine.simulation;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.model.Pod;

/**
 * Gives a run up when its time is over. Java cannot end a thread, so one that is caught in a
 * plugin's loop keeps a core busy until its process ends.
 */
public final class TimeLimit {
  private static final long GRACE_MS = 2000;

  private final Registry registry;
  private final long limitMs;

  /** With 0 there is no limit, and runs stay on the caller's thread. */
  public TimeLimit(Registry registry, long limitMs) {
    this.registry = registry;
    this.limitMs = limitMs;
  }

  /**
   * Throws a {@link RunException} when the time is up.
   *
   * @param group while a run of this group is stuck in this process, no other is started
   * @param work makes the run, with a listener that lets it be stopped
   */
  public <T> T apply(String group, Function<Listener, T> work) {
    if (limitMs == 0) {
      return work.apply(new Listener() {});
    }
    String stuck = "gpusweep stuck " + group;
    Thread[] threads = new Thread[2 * Thread.activeCount()];
    if (Arrays.stream(threads, 0, Thread.enumerate(threads))
        .anyMatch(t -> t.getName().equals(stuck))) {
      throw new RunException("not tried, since an earlier run of this policy is still stuck");
    }
    FutureTask<T> task = new FutureTask<>(() -> work.apply(new Stopper()));
    Thread thread = new Thread(task, "gpusweep run");
    thread.setDaemon(true);
    thread.start();
    try {
      try {
        return task.get(limitMs, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        StackTraceElement[] stack = thread.getStackTrace();
        thread.interrupt();
        thread.join(GRACE_MS);
        thread.setName(stuck);
        throw new RunException(
            ("the run passed its time limit of " + Scalars.plain(limitMs / 1000.0) + " s")
                + Culprit.on(stack, registry.users())
                    .map(culprit -> " in " + culprit.who() + ", at " + culprit.where())
                    .orElse(""));
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw new RunException("the run was interrupted");
    }
  }

  private static final class Stopper implements Listener {
    @Override
    public void trying(String phase, Pod pod, LiveCluster cluster) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
    }
  }
}
