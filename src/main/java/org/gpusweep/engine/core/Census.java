package org.gpusweep.engine.core;

/** How many pods of a timed replay are in each state, and the GPU milli that they hold. */
public final class Census {
  private long waiting;
  private long starting;
  private long running;
  private long idle;
  private long startingMilli;
  private long idleMilli;
  private long endless;

  /** Counts the pod as it now is. Call it with -1 before the pod changes, and with 1 after. */
  void count(Task task, int sign) {
    if (!task.isTimed()) {
      return;
    }
    int withWork = task.isSpare() ? 0 : sign;
    endless += task.state != Task.State.GONE && task.runsForEver() ? sign : 0;
    if (task.state == Task.State.PENDING || task.state == Task.State.QUEUED) {
      waiting += withWork;
    } else if (task.state == Task.State.STARTING) {
      starting += withWork;
      startingMilli += (long) sign * task.heldMilli();
    } else if (task.isRunning()) {
      running += sign;

    } else if (task.state == Task.State.READY) {
      idle += sign;
      idleMilli += (long) sign * task.heldMilli();
    }
  }

  /** Whether any work has yet to start or to end, other than what runs for ever. */
  boolean hasOpenWork() {
    return waiting + starting + running > endless;
  }

  /** Work that has arrived and has no node. */
  public long waiting() {
    return waiting;
  }

  public long starting() {
    return starting;
  }

  public long running() {
    return running;
  }

  /** Spares that are ready. */
  public long idle() {
    return idle;
  }

  /** Of pods that are bound but not ready, spares included. */
  public long startingMilli() {
    return startingMilli;
  }

  public long idleMilli() {
    return idleMilli;
  }
}
