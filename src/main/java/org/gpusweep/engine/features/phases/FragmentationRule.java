package org.gpusweep.engine.features.phases;

import java.util.List;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/** Evicts the pod whose leaving lowers a node's fragmentation by the most whole milli. */
final class FragmentationRule implements VictimRule {
  /** Far more than the fast and the exact measure ever differ by. */
  private static final double ROUNDING_MILLI = 1e-4;

  private final Fragmentation fast;

  FragmentationRule(Fragmentation fast) {
    this.fast = fast;
  }

  @Override
  public double urgency(NodeState node) {
    return exact(node);
  }

  @Override
  public @Nullable Placement victim(NodeState node, List<Placement> pods) {
    double before = exact(node);
    Placement victim = null;
    long most = 0;
    for (Placement placement : pods) {
      NodeState after = node.without(placement.pod().shape(), placement.devices());
      // The gain is truncated, so its last bit counts; the fast measure only rules pods out.
      if (before - fast.of(after) + ROUNDING_MILLI >= most + 1) {
        long gain = (long) (before - exact(after));
        if (gain > most) {
          victim = placement;
          most = gain;
        }
      }
    }
    return victim;
  }

  private double exact(NodeState node) {
    return FragmentationClasses.of(fast.typicalPods(), node).fragmentedMilli();
  }
}
