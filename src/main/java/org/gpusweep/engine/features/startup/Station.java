package org.gpusweep.engine.features.startup;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.core.Cancellable;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.engine.core.Task;

/** A first-come station: some slots, and a queue for them. */
final class Station {
  private final Stage stage;
  private final Clock clock;
  private final Map<Task, Runnable> queue = new LinkedHashMap<>(2);
  private int freeSlots;

  Station(Stage stage, int slots, Clock clock) {
    this.stage = stage;
    this.clock = clock;
    freeSlots = slots;
  }

  /** Holds a slot for that long, once there is one, and then goes on. */
  void serve(Task task, long serviceMs, Runnable then) {
    enter(task, () -> hold(task, serviceMs, then));
  }

  /** For a pod that has a slot: gives it up after that long, and then goes on. */
  void hold(Task task, long serviceMs, Runnable then) {
    Cancellable timer =
        clock.after(
            serviceMs,
            () -> {
              leave();
              then.run();
            });
    task.waitsFor(
        () -> {
          timer.cancel();
          leave();
        });
  }

  /** Starts the work once there is a slot. The work must {@link #leave} in a later event. */
  void enter(Task task, Runnable work) {
    if (freeSlots > 0) {
      freeSlots--;
      task.serveIn(stage, clock.nowMs());
      work.run();
    } else {
      task.queueFor(stage, clock.nowMs());
      queue.put(task, work);
      task.waitsFor(() -> queue.remove(task));
    }
  }

  void leave() {
    freeSlots++;
    if (!queue.isEmpty()) {
      Task next = queue.keySet().iterator().next();
      enter(next, Objects.requireNonNull(queue.remove(next)));
    }
  }
}
