package org.gpusweep.engine.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds arriving pods back before they are created, as a pool or a quota does. */
public interface Gate {
  /** Called before the first arrival. Pods that it starts now take no time to be ready. */
  void open();

  /** Why the pod could never be admitted, or null. */
  @Nullable String refusal(Task task);

  /** Must call {@link Run#admit} or {@link Run#handOver} for the pod, now or later. */
  void request(Task task);

  /** Notes that an admitted pod has gone for good. */
  void released(Task task);

  /** The pods that it still holds back. */
  List<Task> waiting();

  /** Why those never got in. */
  String whyWaiting();
}
