package org.gpusweep.engine.core;

import java.util.Objects;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** Simulated time, and what is due. At one time departures go first, then the order of asking. */
public final class Clock {
  /** Later than any event. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Far beyond any use, and low enough that no sum of two times overflows. */
  public static final long END_MS = 1L << 60;

  private static final long AFTER_DEPARTURES = 1L << 62;

  private final TimeHeap<Timer> due = new TimeHeap<>();
  private long nowMs;
  private long asked;
  private int inForeground;

  /** Timers that were cancelled stay in the heap until they come up, or are half of it. */
  private int cancelled;

  private final class Timer implements Comparable<Timer>, Cancellable {
    final long order;
    final int foreground;
    @Nullable Runnable action;

    Timer(long order, int foreground, Runnable action) {
      this.order = order;
      this.foreground = foreground;
      this.action = action;
    }

    @Override
    public void cancel() {
      if (action != null) {
        action = null;
        inForeground -= foreground;
        if (2 * ++cancelled > due.size()) {
          due.removeIf(timer -> timer.action == null);
          cancelled = 0;
        }
      }
    }

    @Override
    public int compareTo(Timer other) {
      return Long.compare(order, other.order);
    }
  }

  /** Milliseconds since the start of the run. */
  public long nowMs() {
    return nowMs;
  }

  public Cancellable after(long delayMs, Runnable action) {
    return add(delayMs, AFTER_DEPARTURES, 1, action);
  }

  /** For what goes on for ever, such as failures. A run does not wait for it. */
  public Cancellable inBackground(long delayMs, Runnable action) {
    return add(delayMs, AFTER_DEPARTURES, 0, action);
  }

  Cancellable departAfter(long delayMs, Runnable action) {
    return add(delayMs, 0, 1, action);
  }

  /** Whether anything is due that a run waits for. */
  boolean isBusy() {
    return inForeground > 0;
  }

  /** When something is next due, or {@link #NEVER}. */
  long nextMs() {
    for (; cancelled > 0 && due.first().action == null; cancelled--) {
      due.removeFirst();
    }
    return due.size() == 0 ? NEVER : due.firstMs();
  }

  /** Moves on to a time no later than {@link #nextMs}, and does everything that is due then. */
  void advanceTo(long timeMs) {
    nowMs = timeMs;
    while (nextMs() == timeMs) {
      Timer timer = due.removeFirst();
      Runnable action = Objects.requireNonNull(timer.action);
      timer.action = null;
      inForeground -= timer.foreground;
      action.run();
    }
  }

  public static InputException overflow() {
    return new InputException("replay: the run would last more than 30 million years");
  }

  private Timer add(long delayMs, long rank, int foreground, Runnable action) {
    if (delayMs > END_MS - nowMs) {
      throw overflow();
    }
    Timer timer = new Timer(rank + asked++, foreground, action);
    due.add(nowMs + delayMs, timer);
    inForeground += foreground;
    return timer;
  }
}
