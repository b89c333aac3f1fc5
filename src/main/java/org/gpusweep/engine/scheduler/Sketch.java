package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;

/**
 * Packs pods first-fit, on paper, as an autoscaler does. It asks the filters and no score. Unlike
 * binding, it leaves every cached score valid; the cluster must not change while it is open.
 */
public final class Sketch implements AutoCloseable {
  private final NodeStates states;
  private final List<Filter> filters;

  /** Whether there is any filter but that of pins, which keeps no count of pods. */
  private final boolean hasRules;

  private final NodePresence presence;
  private final List<Runnable> undo = new ArrayList<>();

  public Sketch(Scheduler scheduler, NodePresence presence) {
    states = scheduler.states();
    filters = scheduler.profile().filters();
    hasRules = filters.size() > 1;
    this.presence = presence;
  }

  /** Brings in a node that has not joined the cluster, with those of these pods that fit it. */
  public void add(int node, List<Pod> daemons) {
    set(node, states.whenEmpty(node));
    presence.set(node, true);
    undo.add(() -> presence.set(node, false));
    daemons.forEach(pod -> put(pod, node));
  }

  /** Puts the pod on the node if it fits, and says whether it did. */
  public boolean put(Pod pod, int node) {
    boolean fits = states.get(node).fits(pod.shape()) && Checks.pass(Checks.of(filters, pod), node);
    if (fits) {
      place(pod, node);
    }
    return fits;
  }

  /** Puts the pod on the first of these nodes, from that rank on, that it fits; -1 if none. */
  public int putFirst(Pod pod, BitSet nodes, int from) {
    List<Filter.Check> checks = Checks.of(filters, pod);
    PodShape shape = pod.shape();
    for (int node = nodes.nextSetBit(from); node >= 0; node = nodes.nextSetBit(node + 1)) {
      if (states.get(node).fits(shape) && Checks.pass(checks, node)) {
        place(pod, node);
        return node;
      }
    }
    return -1;
  }

  /** Has the filters forget a pod whose node is to go. Its resources are not freed. */
  public void lift(Pod pod, int node) {
    if (hasRules) {
      filters.forEach(filter -> undo.add(filter.lift(pod, node)));
    }
  }

  /** Has a node that is to go count in no domain. */
  public void drop(int node) {
    presence.set(node, false);
    undo.add(() -> presence.set(node, true));
  }

  /** A moment to go {@link #back} to. */
  public int mark() {
    return undo.size();
  }

  public void back(int mark) {
    while (undo.size() > mark) {
      undo.remove(undo.size() - 1).run();
    }
  }

  @Override
  public void close() {
    back(0);
  }

  private void place(Pod pod, int node) {
    NodeState state = states.get(node);
    set(node, state.with(pod.shape(), state.tightestDevices(pod.shape())));
    if (hasRules) {
      filters.forEach(filter -> filter.placed(pod, node));
      undo.add(() -> filters.forEach(filter -> filter.removed(pod, node)));
    }
  }

  private void set(int node, NodeState state) {
    NodeState real = states.swap(node, state);
    undo.add(() -> states.swap(node, real));
  }
}
