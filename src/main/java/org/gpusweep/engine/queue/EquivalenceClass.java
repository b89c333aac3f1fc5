package org.gpusweep.engine.queue;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;

/**
 * Pods that fit the same nodes at any moment, so that when one does not fit, the others need not be
 * tried. Equal only to itself.
 */
final class EquivalenceClass {
  /** The largest pods are the hardest to seat, so a gang tries them first. */
  static final Comparator<PodShape> LARGEST_SHAPE_FIRST =
      Comparator.comparingInt(PodShape::demandMilli)
          .thenComparingLong(PodShape::cpuMilli)
          .thenComparingLong(PodShape::memoryBytes)
          .reversed();

  static final Comparator<EquivalenceClass> LARGEST_FIRST =
      (one, other) -> {
        int bySize = one == other ? 0 : LARGEST_SHAPE_FIRST.compare(one.shape(), other.shape());
        return bySize == 0 ? Integer.compare(one.id, other.id) : bySize;
      };

  /** How it fares on the cluster before any pod of the workload is there. */
  enum Feasibility {
    FITS,
    /**
     * It does not fit, but other pods may come to meet its affinity or spread, or to preempt those
     * in its way.
     */
    NEEDS_OTHERS,
    NEVER
  }

  final Pod example;
  final Feasibility feasibility;

  /** Whether binding another pod can make room for it. */
  final boolean helpedByOthers;

  /** Whether it may take the room of pods of lower priority. Its pods then have one priority. */
  final boolean preempts;

  /** The fewest GPU milli that such a pod takes on any node. */
  final int leastMilli;

  /** Its place among the run's classes. */
  final int id;

  /** The classes of its pods once a queue has given them these rules. */
  final IdentityHashMap<PodRules, EquivalenceClass> steered = new IdentityHashMap<>(1);

  final List<EquivalenceClass> alone = List.of(this);

  EquivalenceClass(
      int id,
      Pod example,
      Feasibility feasibility,
      boolean helpedByOthers,
      boolean preempts,
      int leastMilli) {
    this.preempts = preempts;
    this.leastMilli = leastMilli;
    this.id = id;
    this.example = example;
    this.feasibility = feasibility;
    this.helpedByOthers = helpedByOthers;
  }

  /** What such a pod could have of a node. */
  NodeState roomOn(int node, Run run) {
    Remedy remedy = preempts ? run.remedy() : null;
    return remedy == null
        ? run.cluster().state(node)
        : remedy.cleared(node, example.spec().priority());
  }

  PodShape shape() {
    return example.shape();
  }
}
