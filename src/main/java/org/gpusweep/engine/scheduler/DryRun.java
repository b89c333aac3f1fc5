package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.plugin.Filter;
import org.jspecify.annotations.Nullable;

/**
 * Asks whether one pod would fit a node that held other pods than it does. Unlike a bind and a
 * release, that leaves every cached score valid. It lasts until the cluster next changes.
 */
public final class DryRun {
  private final Scheduler scheduler;
  private final Pod pod;
  private final List<Filter> yielding = new ArrayList<>();

  /** Those of them that count nominees. */
  private final List<Filter> wary = new ArrayList<>();

  private final List<Filter.Check> unyielding;

  /** Whether only resources tie the pod to the pods that are now on nodes. */
  private final boolean plain;

  /** Kept only while no filter is told of a change. */
  private @Nullable Verdicts judged;

  public DryRun(Scheduler scheduler, Pod pod) {
    this.scheduler = scheduler;
    this.pod = pod;
    List<Filter> others = new ArrayList<>();
    scheduler.profile().filters().forEach(each -> (each.yields("") ? yielding : others).add(each));
    for (Filter filter : yielding) {
      if (filter.countsNominees(pod)) {
        wary.add(filter);
      }
    }
    unyielding = Checks.of(others, pod);
    plain = Checks.of(yielding, pod).isEmpty();
  }

  /** Whether the node passes the filters that no eviction can satisfy. */
  public boolean allows(int node) {
    return Checks.pass(unyielding, node);
  }

  /** Has the other filters leave out a pod of the node, until it is {@link #putBack}. */
  public void lift(Pod other, int node) {
    if (!plain) {
      yielding.forEach(filter -> filter.removed(other, node));
    }
  }

  public void putBack(Pod other, int node) {
    if (!plain) {
      yielding.forEach(filter -> filter.placed(other, node));
    }
  }

  /**
   * Whether the pod passes those other filters on the node in that state, both with and without the
   * pods that are nominated to it.
   */
  public boolean fits(int node, NodeState state, List<Pod> nominees) {
    if (!state.fits(pod.shape()) || !(plain || passes(node, state))) {
      return false;
    }
    if (nominees.isEmpty()) {
      return true;
    }
    NodeState crowded = state;
    for (Pod nominee : nominees) {
      PodShape shape = nominee.shape().withoutClaims();
      if (shape.gpuCount() > 0 && !crowded.hasGpusFor(shape)) {
        if (pod.shape().gpuCount() > 0) {
          return false;
        }
        shape = shape.toBuilder().gpus(0, 0).build();
      }
      crowded =
          crowded.with(shape, shape.gpuCount() == 0 ? new int[0] : crowded.devicesFor(shape, -1));
    }
    if (!crowded.fits(pod.shape())) {
      return false;
    }
    nominees.forEach(nominee -> wary.forEach(filter -> filter.placed(nominee, node)));
    boolean passes = passes(node, crowded);
    nominees.forEach(nominee -> wary.forEach(filter -> filter.removed(nominee, node)));
    return passes;
  }

  /** The nodes whose first failing filter is one that an eviction could satisfy. */
  public BitSet resolvable() {
    Verdicts verdicts = new Verdicts(scheduler, pod);
    BitSet nodes = new BitSet();
    for (int node = 0; node < scheduler.nodes().size(); node++) {
      List<String> reasons = new ArrayList<>();
      String plugin = verdicts.judge(node, reasons);
      nodes.set(
          node,
          Verdicts.RESOURCES.equals(plugin)
              ? scheduler.states().whenEmpty(node).fits(pod.shape().withoutClaims())
              : yielding.stream()
                  .anyMatch(
                      filter -> filter.name().equals(plugin) && filter.yields(reasons.get(0))));
    }
    return nodes;
  }

  /** Adds the reasons why the pod would not fit the node in that state. */
  public void judge(int node, NodeState state, List<String> reasons) {
    NodeState real = scheduler.states().swap(node, state);
    judged = plain && judged != null ? judged : new Verdicts(scheduler, pod);
    judged.judge(node, reasons);
    scheduler.states().swap(node, real);
  }

  private boolean passes(int node, NodeState state) {
    NodeState real = scheduler.states().swap(node, state);
    boolean passes = Checks.pass(Checks.of(yielding, pod), node);
    scheduler.states().swap(node, real);
    return passes;
  }
}
