package org.gpusweep.engine.queue;

import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Where one pod's wait went. Times are milliseconds since the start of the run. */
public final class PodStages {
  /** The time of something that did not happen. */
  public static final long NEVER = -1;

  static final int ACCOUNTS = 2 * Stage.ALL.size();

  private final Job job;
  private final String node;
  private final long boundMs;
  private final long readyMs;
  private final long @Nullable [] spentMs;

  PodStages(Job job, String node, long boundMs, long readyMs, long @Nullable [] spentMs) {
    this.job = job;
    this.node = node;
    this.boundMs = boundMs;
    this.readyMs = readyMs;
    this.spentMs = spentMs;
  }

  @SuppressWarnings("EnumOrdinal") // An index within one run; never stored.
  static int queuedAccount(Stage stage) {
    return 2 * stage.ordinal();
  }

  static int serviceAccount(Stage stage) {
    return queuedAccount(stage) + 1;
  }

  int index() {
    return job.index();
  }

  public Pod pod() {
    return job.pod();
  }

  /** Empty for a pod in no gang. */
  public String gang() {
    return job.gangName();
  }

  /** Empty for a pod that never started. */
  public String node() {
    return node;
  }

  /** The class of {@link QueuedResult.Size} that it belongs to. */
  public String size() {
    return QueuedResult.Size.nameOf(job.template().shape());
  }

  /** Whether it arrived after the warm-up. */
  public boolean counted() {
    return job.counted();
  }

  public boolean started() {
    return readyMs != NEVER;
  }

  public long arrivalMs() {
    return job.arrivalMs();
  }

  public long boundMs() {
    return boundMs;
  }

  public long readyMs() {
    return readyMs;
  }

  public long leftMs() {
    return started() && job.durationMs() != Durations.ENDLESS ? readyMs + job.durationMs() : NEVER;
  }

  public long waitMs() {
    return started() ? readyMs - job.arrivalMs() : NEVER;
  }

  /** Queueing and service together. For a pod that never started, up to the end of the run. */
  public long stageMs(Stage stage) {
    return spentMs == null ? 0 : spentMs[queuedAccount(stage)] + spentMs[serviceAccount(stage)];
  }

  /** The part of {@link #stageMs} before the pod had a slot. */
  public long queuedMs(Stage stage) {
    return spentMs == null ? 0 : spentMs[queuedAccount(stage)];
  }
}
