package org.gpusweep.engine.core;

import java.util.Objects;
import org.gpusweep.model.Disruption;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/** A pod on its way through a run. Every moment until it first starts is charged to one stage. */
public final class Task {
  /** A task that is stopped and tries again goes back to {@link #PENDING}. */
  public enum State {
    NEW,
    /** Before a gate, or being created. */
    PENDING,
    QUEUED,
    /** Bound, but not ready. */
    STARTING,
    READY,
    GONE
  }

  private final Job job;
  private final int origin;
  private final PodShape shape;
  private long order;

  /** What its random times are drawn by: its arrival's index, or a negative number for a spare. */
  final long drawKey;

  State state = State.NEW;
  int attempt;
  long boundMs;
  long startMs = -1;
  long doneMs;
  long servedMs;
  long endMs;
  boolean resumes;

  /** Whether the input put it on its node, so that it has never arrived. */
  boolean seated;

  /** Whether it only stands for a deleted pod that has yet to exit. */
  boolean exiting;

  String preemptedBy = "";

  /** Whether that was by suspending its job, and not by deleting it. */
  boolean suspended;

  @Nullable Placement placement;
  @Nullable Cancellable underWay;
  private @Nullable Arrival arrival;
  private @Nullable Pod pod;
  private boolean steered;

  /** Null until some time has passed, which keeps a long queue small. */
  private long @Nullable [] spentMs;

  private int account;
  private long sinceMs;

  Task(Job job, Arrival arrival, long ticket) {
    this(job, arrival.original(), arrival.origin(), ticket, arrival.index(), arrival.timeMs());
    this.arrival = arrival;
  }

  /** The nth spare of a run. */
  Task(Pod original, int origin, long ticket, int nth, long nowMs) {
    this(new Job(null), original, origin, ticket, -1L - nth, nowMs);
    pod = Arrival.renamed(original, original.name() + "-idle-" + nth);
  }

  private Task(Job job, Pod original, int origin, long ticket, long drawKey, long nowMs) {
    this.job = job;
    this.origin = origin;
    this.drawKey = drawKey;
    shape = original.shape();
    order = (long) ~original.spec().priority() << 32 | ticket;
    sinceMs = nowMs;
  }

  public Job job() {
    return job;
  }

  public Pod pod() {
    if (pod == null) {
      pod = arrival().pod();
    }
    return pod;
  }

  /** Has it be this pod, of the same shape: with what an admission adds, or without that again. */
  public void steer(Pod other, boolean admitted) {
    pod = other;
    steered = admitted;
  }

  /** Whether its pod has further rules than the one that arrived. */
  public boolean isSteered() {
    return steered;
  }

  public PodShape shape() {
    return shape;
  }

  /** Its GPU milli on the node where it is or last was; before that, those of its shape. */
  public int heldMilli() {
    return placement == null ? shape.demandMilli() : placement.gpuMilli;
  }

  /** See {@link Arrival#origin}. */
  public int origin() {
    return origin;
  }

  /** Whether it belongs to a timed replay. Resident and DaemonSet pods never do. */
  public boolean isTimed() {
    return origin >= 0;
  }

  /** Whether it is kept for work that has yet to arrive. */
  public boolean isSpare() {
    return arrival == null;
  }

  /** The work that it does, unless it is a spare. */
  public Arrival arrival() {
    return Objects.requireNonNull(arrival);
  }

  /** Its place in any queue: by priority, then by age. */
  public long order() {
    return order;
  }

  public State state() {
    return state;
  }

  public boolean isPlaced() {
    return state == State.STARTING || state == State.READY;
  }

  /** Whether it is ready and has work. */
  public boolean isRunning() {
    return state == State.READY && arrival != null;
  }

  /** Where it is, or last was. */
  public Placement placement() {
    return Objects.requireNonNull(placement);
  }

  public long boundMs() {
    return boundMs;
  }

  /** When it last began to run, or -1. */
  public long startMs() {
    return startMs;
  }

  /** Whether it only holds the room of a pod that was preempted, until that exits. */
  public boolean isExiting() {
    return exiting;
  }

  /** Whether a new pod takes its place, now that it has been preempted. */
  public boolean isRemade() {
    Disruption disruption = pod().spec().disruption();
    return isSpare() || disruption.remade() || (suspended && disruption.lastTry());
  }

  /** Whether it was last preempted by suspending its job. */
  public boolean wasSuspended() {
    return suspended;
  }

  /** For whom it was last preempted, or empty. */
  public String preemptedBy() {
    return preemptedBy;
  }

  /** Whether it has been stopped while running. */
  public boolean resumes() {
    return resumes;
  }

  /** The work that it kept when it was last stopped. */
  public long doneMs() {
    return doneMs;
  }

  /** The time for which it has run up to now, over all its starts. */
  public long serviceMs(long nowMs) {
    return servedMs + (isRunning() ? nowMs - startMs : 0);
  }

  /** Whether it will leave of its own accord. */
  public boolean ends() {
    return arrival != null && arrival.durationMs() != Arrival.ENDLESS;
  }

  /**
   * Whether it has begun work that never ends. No run waits for such a pod, even once it is
   * stopped.
   */
  boolean runsForEver() {
    return !ends() && (resumes || isRunning());
  }

  /** Names what must be called off if it is stopped now. It replaces the one before. */
  public void waitsFor(Cancellable step) {
    underWay = step;
  }

  public void queueFor(Stage stage, long nowMs) {
    charge(stage.queuedAccount(), nowMs);
  }

  public void serveIn(Stage stage, long nowMs) {
    charge(stage.serviceAccount(), nowMs);
  }

  /** Its wait up to now, by {@link Stage#ACCOUNTS account}; null if there was none. */
  public long @Nullable [] spentMs(long nowMs) {
    charge(account, nowMs);
    return spentMs;
  }

  /** Gives a spare its work, whose wait is what is left of the spare's start-up. */
  void take(Arrival work) {
    arrival = work;
    spentMs = null;
    sinceMs = work.timeMs();
    boundMs = work.timeMs();
  }

  void renumber(long ticket) {
    order = order >> 32 << 32 | ticket;
  }

  /** Makes it the new pod that replaces a deleted one, which queues behind its equals. */
  void remake(long ticket) {
    renumber(ticket);
    if (!isTimed()) {
      pod = pod().replacement(attempt);
      arrival = Arrival.untimed(pod);
    }
  }

  private void charge(int next, long nowMs) {
    if (nowMs > sinceMs && !resumes) {
      if (spentMs == null) {
        spentMs = new long[Stage.ACCOUNTS];
      }
      spentMs[account] += nowMs - sinceMs;
      sinceMs = nowMs;
    }
    account = next;
  }
}
