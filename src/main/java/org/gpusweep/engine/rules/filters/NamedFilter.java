package org.gpusweep.engine.rules.filters;

import org.gpusweep.model.Pod;
import org.gpusweep.plugin.Filter;

/** A filter whose name, place in the order and scope are constants. */
abstract class NamedFilter implements Filter {
  /** Whether kube-scheduler runs a plugin before or after its resource check. */
  enum Turn {
    EARLY,
    LATE
  }

  private final String name;
  private final Turn turn;
  private final Scope scope;

  NamedFilter(String name, Turn turn, Scope scope) {
    this.name = name;
    this.turn = turn;
    this.scope = scope;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final boolean beforeResources() {
    return turn == Turn.EARLY;
  }

  @Override
  public final Scope scope() {
    return scope;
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
