package org.gpusweep.engine.queue;

import java.util.ArrayDeque;
import java.util.Deque;

/** A first-come station: some slots, and a queue for them. */
final class Station {
  private final Stage stage;
  private final Clock clock;
  private final Deque<Visit> queue = new ArrayDeque<>(2);
  private int freeSlots;

  private record Visit(Task task, Runnable work) {}

  Station(Stage stage, int slots, Clock clock) {
    this.stage = stage;
    this.clock = clock;
    freeSlots = slots;
  }

  /** Holds a slot for that long, once there is one, and then goes on. */
  void serve(Task task, long serviceMs, Runnable then) {
    enter(
        task,
        () ->
            clock.after(
                serviceMs,
                () -> {
                  leave();
                  then.run();
                }));
  }

  /** Starts the work once there is a slot. The work must {@link #leave} in a later event. */
  void enter(Task task, Runnable work) {
    if (freeSlots > 0) {
      freeSlots--;
      task.serveIn(stage, clock.nowMs());
      work.run();
    } else {
      task.queueFor(stage, clock.nowMs());
      queue.add(new Visit(task, work));
    }
  }

  void leave() {
    freeSlots++;
    Visit next = queue.poll();
    if (next != null) {
      enter(next.task, next.work);
    }
  }
}
