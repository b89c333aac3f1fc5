package org.gpusweep.fragmentation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;

/**
 * The GPU milli that a node can expect to leave idle, if typical pods keep coming until one does
 * not fit. simon calls it the Bellman measure.
 *
 * <p>Where a branch is cut depends on the path to it, so only the values of whole nodes are
 * remembered. That keeps each value independent of what was computed before.
 */
@Internal
public final class FinalWaste {
  /** A node is spent once the GPU pods that fit it are no more likely than this. */
  private static final double SPENT = 0.001;

  /**
   * The most typical pods and devices that one node's search looks at. It bounds memory as well,
   * since each state that the search holds was paid for by the device.
   */
  private static final long MAX_STEPS = 10_000_000;

  private final List<TypicalPod> typicalPods;
  private final Map<NodeState, Double> known = new HashMap<>();
  private boolean complete = true;

  /** A pod that the node is yet to take, and the chance of getting that far. */
  private record Branch(NodeState node, PodShape pod, double chance) {}

  public FinalWaste(List<TypicalPod> typicalPods) {
    this.typicalPods = typicalPods;
  }

  public double of(NodeState node) {
    return node.idleMilli() == 0 ? 0 : known.computeIfAbsent(node, this::search);
  }

  /** False once a search has run out of steps, which leaves that node's value too low. */
  public boolean complete() {
    return complete;
  }

  private double search(NodeState start) {
    Deque<Branch> open = new ArrayDeque<>();
    double waste = expand(start, 1, open);
    for (long left = MAX_STEPS / (typicalPods.size() + start.gpuCount()); !open.isEmpty(); left--) {
      if (left == 0) {
        complete = false;
        break;
      }
      Branch branch = open.pop();
      waste += expand(after(branch.node(), branch.pod()), branch.chance(), open);
    }
    return waste;
  }

  /** The weighted waste of the paths that end at this node. Those that go on are pushed. */
  private double expand(NodeState node, double chance, Deque<Branch> open) {
    double usable = 0;
    double refused = 0;
    for (TypicalPod typical : typicalPods) {
      if (!takes(node, typical.shape())) {
        refused += typical.probability();
      } else if (typical.shape().gpuCount() > 0) {
        usable += typical.probability();
      }
    }
    if (usable <= SPENT) {
      return chance * node.idleMilli();
    }
    for (TypicalPod typical : typicalPods) {
      double next = chance * typical.probability();
      PodShape pod = typical.shape();
      if ((node.idleMilli() - pod.demandMilli()) * next >= 1 && takes(node, pod)) {
        open.push(new Branch(node, pod, next));
      }
    }
    return chance * refused * node.idleMilli();
  }

  private static boolean takes(NodeState node, PodShape pod) {
    return pod.cpuMilli() <= node.freeCpuMilli()
        && node.hasDevicesFor(pod.gpuCount(), pod.gpuMilli())
        && pod.accepts(node.type());
  }

  private static NodeState after(NodeState node, PodShape pod) {
    return pod.isShare()
        ? node.with(pod, node.fullestDeviceWith(pod.gpuMilli()))
        : node.with(pod, node.lowestFreeDevices(pod.gpuCount()));
  }
}
