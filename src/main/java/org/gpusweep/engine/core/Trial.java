package org.gpusweep.engine.core;

import java.util.ArrayDeque;
import java.util.Deque;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * Changes to the cluster that are undone on closing, unless committed. No listener hears of them.
 */
public final class Trial implements AutoCloseable {
  private final LiveCluster cluster;
  private final Deque<Runnable> undo = new ArrayDeque<>();

  public Trial(LiveCluster cluster) {
    this.cluster = cluster;
  }

  /** Puts the pod where the policy chooses; null if it fits nowhere. */
  public @Nullable Placement place(Pod pod) {
    Placement placement = cluster.place(pod);
    if (placement != null) {
      undo.push(() -> cluster.release(placement));
    }
    return placement;
  }

  /** Puts the pod on a node that it fits, without asking the policy. */
  public Placement bind(Pod pod, int node) {
    return bind(pod, node, cluster.state(node).tightestDevices(pod.shape()));
  }

  public Placement bind(Pod pod, int node, int[] devices) {
    Placement placement = cluster.bind(pod, node, devices);
    undo.push(() -> cluster.release(placement));
    return placement;
  }

  /** Takes a pod off its node. Only {@link Run#stop} may do that for good. */
  public void lift(Placement placement) {
    cluster.release(placement);
    undo.push(() -> cluster.occupy(placement));
  }

  /** For a node that is off. Only {@link Run#switchOn} may do that for good. */
  public void switchOn(int node) {
    cluster.power(node, true);
    undo.push(() -> cluster.power(node, false));
  }

  /** Keeps further pods off a node for as long as this trial, which is never committed, is open. */
  public void avoid(int node) {
    undo.push(cluster.scheduler().hide(node));
  }

  /** Keeps what was placed, each of which must then go to {@link Run#bind}. */
  public void commit() {
    undo.clear();
  }

  @Override
  public void close() {
    while (!undo.isEmpty()) {
      undo.pop().run();
    }
  }
}
