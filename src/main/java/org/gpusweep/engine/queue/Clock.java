package org.gpusweep.engine.queue;

import java.util.PriorityQueue;
import org.gpusweep.model.InputException;

/** Simulated time, and what is due. At one time departures go first, then the order of asking. */
final class Clock {
  /** Later than any event. */
  static final long NEVER = Long.MAX_VALUE;

  /** Far beyond any use, and low enough that no sum of two times overflows. */
  static final long END_MS = 1L << 60;

  private static final long AFTER_DEPARTURES = 1L << 62;

  private final PriorityQueue<Due> due = new PriorityQueue<>();
  private long nowMs;
  private long asked;

  private record Due(long timeMs, long order, Runnable action) implements Comparable<Due> {
    @Override
    public int compareTo(Due other) {
      return timeMs != other.timeMs
          ? Long.compare(timeMs, other.timeMs)
          : Long.compare(order, other.order);
    }
  }

  /** Milliseconds since the start of the run. */
  long nowMs() {
    return nowMs;
  }

  void after(long delayMs, Runnable action) {
    add(delayMs, AFTER_DEPARTURES + asked++, action);
  }

  void departAfter(long delayMs, Runnable action) {
    add(delayMs, asked++, action);
  }

  /** When something is next due, or {@link #NEVER}. */
  long nextMs() {
    Due next = due.peek();
    return next == null ? NEVER : next.timeMs;
  }

  /** Moves on to a time no later than {@link #nextMs}, and does everything that is due then. */
  void advanceTo(long timeMs) {
    nowMs = timeMs;
    while (nextMs() == timeMs) {
      due.remove().action.run();
    }
  }

  static InputException overflow() {
    return new InputException("replay: the run would last more than 30 million years");
  }

  private void add(long delayMs, long order, Runnable action) {
    if (delayMs > END_MS - nowMs) {
      throw overflow();
    }
    due.add(new Due(nowMs + delayMs, order, action));
  }
}
