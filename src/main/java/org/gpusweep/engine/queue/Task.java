package org.gpusweep.engine.queue;

import java.util.Objects;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** A pod on its way through the stages. Every moment of its job's wait is charged to one stage. */
final class Task {
  enum State {
    UNBOUND,
    STARTING,
    READY
  }

  final Template template;

  /** Its place in any queue: by priority, then by age. */
  final long order;

  /** What its random times are drawn by: its job's index, or a negative number for a spare. */
  final long drawKey;

  /** Null while it is a spare of its pool. */
  @Nullable Job job;

  State state = State.UNBOUND;
  long boundMs;

  /** Whether every volume that it mounts has served a pod before. */
  boolean volumesReused;

  private @Nullable Pod pod;
  private @Nullable Placement placement;

  /** Null until some time has passed, which keeps a long queue small. */
  private long @Nullable [] spentMs;

  private int account;
  private long sinceMs;

  Task(Job job, long ticket) {
    this(job.template(), ticket, job.index(), job.arrivalMs());
    this.job = job;
  }

  /** The nth spare of a run. */
  Task(Template template, long ticket, int nth, long nowMs, String name) {
    this(template, ticket, -1L - nth, nowMs);
    pod = template.named(name);
  }

  private Task(Template template, long ticket, long drawKey, long nowMs) {
    this.template = template;
    this.drawKey = drawKey;
    order = (long) ~template.pod().spec().priority() << 32 | ticket;
    sinceMs = nowMs;
  }

  Pod pod() {
    if (pod == null) {
      pod = Objects.requireNonNull(job).pod();
    }
    return pod;
  }

  @Nullable Group gang() {
    return job == null ? null : job.gang();
  }

  Placement placement() {
    return Objects.requireNonNull(placement);
  }

  void place(Placement where) {
    placement = where;
  }

  /** Gives a spare its job, whose wait is what is left of the spare's start-up. */
  void take(Job arriving) {
    job = arriving;
    spentMs = null;
    sinceMs = arriving.arrivalMs();
    boundMs = arriving.arrivalMs();
  }

  void queueFor(Stage stage, long nowMs) {
    settle(nowMs);
    account = PodStages.queuedAccount(stage);
  }

  void serveIn(Stage stage, long nowMs) {
    settle(nowMs);
    account = PodStages.serviceAccount(stage);
  }

  /** The time spent up to now, by account; null if there was none. */
  long @Nullable [] settle(long nowMs) {
    if (nowMs > sinceMs) {
      if (spentMs == null) {
        spentMs = new long[PodStages.ACCOUNTS];
      }
      spentMs[account] += nowMs - sinceMs;
      sinceMs = nowMs;
    }
    return spentMs;
  }
}
