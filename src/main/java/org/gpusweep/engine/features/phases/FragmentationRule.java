package org.gpusweep.engine.features.phases;

import java.util.List;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.model.NodeState;
import org.gpusweep.plugin.EvictionRule;

/** Evicts the pod whose leaving lowers a node's fragmentation by the most whole milli. */
final class FragmentationRule implements EvictionRule {
  /** Far more than the fast and the exact measure ever differ by. */
  private static final double ROUNDING_MILLI = 1e-4;

  private final Fragmentation fast;
  private final boolean revisits;

  FragmentationRule(Fragmentation fast, boolean revisits) {
    this.fast = fast;
    this.revisits = revisits;
  }

  @Override
  public boolean revisits() {
    return revisits;
  }

  @Override
  public double urgency(NodeState node) {
    return exact(node);
  }

  @Override
  public int victim(NodeState node, List<Candidate> pods) {
    double before = exact(node);
    int victim = -1;
    long most = 0;
    for (int i = 0; i < pods.size(); i++) {
      NodeState after = pods.get(i).without();
      // The gain is truncated, so its last bit counts; the fast measure only rules pods out.
      if (before - fast.of(after) + ROUNDING_MILLI >= most + 1) {
        long gain = (long) (before - exact(after));
        if (gain > most) {
          victim = i;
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
