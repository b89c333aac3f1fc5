package org.gpusweep.input.text;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Does what is to be done with a file's objects, in their order, while the next ones are parsed.
 */
final class Relay {
  private static final int BATCH_SIZE = 1 << 18;

  private List<Runnable> batch = new ArrayList<>();
  private long batchStart;
  private @Nullable ForkJoinTask<?> running;

  void add(Runnable step) {
    batch.add(step);
  }

  /** Starts the steps so far if they are enough, by the size of all that has been parsed. */
  void reached(long size) {
    if (size - batchStart > 2 * BATCH_SIZE) {
      // A large object is done with before the next is built.
      finish();
      batchStart = size;
    } else if (size - batchStart > BATCH_SIZE) {
      running = take().fork();
      batchStart = size;
    }
  }

  /** Does the steps that remain, or throws what the first to fail threw. */
  void finish() {
    take().invoke();
  }

  private ForkJoinTask<?> take() {
    List<Runnable> steps = batch;
    batch = new ArrayList<>();
    if (running != null) {
      running.join();
    }
    return ForkJoinTask.adapt(() -> steps.forEach(Runnable::run));
  }
}
