package org.gpusweep.engine.rules.filters;

import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;

/** A filter whose name and place in the order are constants. */
abstract class NamedFilter implements Filter {
  /** Whether kube-scheduler runs a plugin before or after its resource check. */
  enum Stage {
    EARLY,
    LATE
  }

  private final String name;
  private final Stage stage;

  NamedFilter(String name, Stage stage) {
    this.name = name;
    this.stage = stage;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final boolean beforeResources() {
    return stage == Stage.EARLY;
  }

  /** Counts a pod in (1) or out (-1), for a filter that depends on where pods are. */
  void count(Pod pod, int node, int change) {}

  @Override
  public final void placed(Pod pod, int node) {
    count(pod, node, 1);
  }

  @Override
  public final void removed(Pod pod, int node) {
    count(pod, node, -1);
  }

  /** A check that refuses the pod as a whole. */
  static Check refuse(String reason) {
    return new Check() {
      @Override
      public String reject(int node) {
        return reason;
      }

      @Override
      public String podReason() {
        return reason;
      }
    };
  }
}
