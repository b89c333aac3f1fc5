package org.gpusweep.engine.features.waits;

import org.gpusweep.engine.core.Arrival;
import org.gpusweep.engine.core.Stage;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Where one pod's wait went. Times are milliseconds since the start of the run. */
public final class PodStages {
  /** The time of something that did not happen. */
  public static final long NEVER = -1;

  private final Arrival arrival;
  private final String node;
  private final long boundMs;
  private final long readyMs;
  private final long @Nullable [] spentMs;
  long leftMs = NEVER;

  PodStages(Arrival arrival, String node, long boundMs, long readyMs, long @Nullable [] spentMs) {
    this.arrival = arrival;
    this.node = node;
    this.boundMs = boundMs;
    this.readyMs = readyMs;
    this.spentMs = spentMs;
  }

  int index() {
    return arrival.index();
  }

  public Pod pod() {
    return arrival.pod();
  }

  /** Empty for a pod in no gang. */
  public String gang() {
    return arrival.gangName();
  }

  /** Empty for a pod that never started. */
  public String node() {
    return node;
  }

  /** The class of {@link QueuedResult.Size} that it belongs to. */
  public String size() {
    return QueuedResult.Size.nameOf(arrival.original().shape());
  }

  /** Whether it arrived after the warm-up. */
  public boolean counted() {
    return arrival.counted();
  }

  public boolean started() {
    return readyMs != NEVER;
  }

  public long arrivalMs() {
    return arrival.timeMs();
  }

  public long boundMs() {
    return boundMs;
  }

  public long readyMs() {
    return readyMs;
  }

  public long leftMs() {
    return leftMs;
  }

  public long waitMs() {
    return started() ? readyMs - arrival.timeMs() : NEVER;
  }

  /** Queueing and service together. For a pod that never started, up to the end of the run. */
  public long stageMs(Stage stage) {
    return spentMs == null ? 0 : spentMs[stage.queuedAccount()] + spentMs[stage.serviceAccount()];
  }

  /** The part of {@link #stageMs} before the pod had a slot. */
  public long queuedMs(Stage stage) {
    return spentMs == null ? 0 : spentMs[stage.queuedAccount()];
  }
}
