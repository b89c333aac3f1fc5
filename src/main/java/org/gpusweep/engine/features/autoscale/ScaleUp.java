package org.gpusweep.engine.features.autoscale;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.core.Clock;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.scheduler.Sketch;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;

/** One scan's look at the pending pods: which have room to come, and what to buy for the rest. */
final class ScaleUp {
  private static final long AGE_MS = 2000;
  private static final long GPU_AGE_MS = 30_000;
  private static final int MAX_AT_ONCE = 1000;

  /** The nodes on which room was found for a pending pod. */
  final BitSet awaited = new BitSet();

  private final Run run;
  private final Fleet fleet;
  private final Sketch sketch;
  private final List<Unserved> unserved = new ArrayList<>();

  /** The pods of a line from that place on, the first of which has waited since then. */
  private record Unserved(Pending.Line line, int from, long sinceMs) {
    PodShape shape() {
      return line.kind.shape();
    }
  }

  ScaleUp(Run run, Fleet fleet, Sketch sketch) {
    this.run = run;
    this.fleet = fleet;
    this.sketch = sketch;
  }

  /**
   * Puts the pods on the nodes that are there or on their way.
   *
   * @param allTried whether the queue has just tried every pod that is in no gang
   */
  void fill(Pending pending, BitSet on, boolean allTried) {
    for (int node = fleet.booting.nextSetBit(0);
        node >= 0;
        node = fleet.booting.nextSetBit(node + 1)) {
      fleet.sketch(node, sketch);
    }
    BitSet all = (BitSet) on.clone();
    all.or(fleet.booting);
    for (Pending.Line line : pending.lines()) {
      boolean follows = line.kind.rules().waitsForOtherPods();
      BitSet nodes = allTried && !line.kind.inGang() && !follows ? fleet.booting : all;
      int place = 0;
      int node = 0;
      for (Map.Entry<Task, Long> each : line.sinceMs.entrySet()) {
        Pod pod = each.getKey().pod();
        if (!isNominated(pod)) {
          node = sketch.putFirst(pod, nodes, follows ? 0 : node);
          if (node < 0) {
            unserved.add(new Unserved(line, place, each.getValue()));
            break;
          }
          awaited.set(node);
        }
        place++;
      }
    }
  }

  /** Whether more pods are likely to follow those without room, which are all new. */
  boolean isTooSoon() {
    long oldestMs = Clock.NEVER;
    long oldestGpuMs = Clock.NEVER;
    for (Unserved each : unserved) {
      oldestMs = Math.min(oldestMs, each.sinceMs);
      oldestGpuMs = Math.min(oldestGpuMs, each.shape().gpuCount() > 0 ? each.sinceMs : Clock.NEVER);
    }
    long nowMs = run.clock().nowMs();
    return (oldestMs != Clock.NEVER && nowMs - oldestMs < AGE_MS)
        || (oldestGpuMs != Clock.NEVER && nowMs - oldestGpuMs < GPU_AGE_MS);
  }

  /** The nodes to buy, all of one group. Ties are drawn by lot, anew for each {@code nth}. */
  BitSet choose(Expander expander, int nth) {
    BitSet best = new BitSet();
    double leastScore = Double.POSITIVE_INFINITY;
    long leastLot = 0;
    for (Group group : unserved.isEmpty() ? List.<Group>of() : fleet.groups) {
      Expander.Option option = estimate(group);
      if (!option.pods().isEmpty()) {
        double score =
            expander.score(option, run.cluster().paidNodes() - fleet.booting.cardinality());
        long lot = run.draws().of(group.template(), "expander", nth);
        if (score < leastScore || (score == leastScore && lot < leastLot)) {
          best = option.nodes();
          leastScore = score;
          leastLot = lot;
        }
      }
    }
    return best;
  }

  /** First fit decreasing, by the pods' shares of the node's CPU and memory. */
  private Expander.Option estimate(Group group) {
    NodeType type = group.template().type();
    List<Unserved> sorted = new ArrayList<>(group.free().isEmpty() ? List.of() : unserved);
    sorted.sort(
        Comparator.comparingDouble(
            each ->
                -(double) each.shape().cpuMilli() / Math.max(1, type.cpuMilli())
                    - (double) each.shape().memoryBytes() / Math.max(1, type.memoryBytes())));
    Expander.Option option = new Expander.Option(group, new BitSet(), new ArrayList<>());
    int mark = sketch.mark();
    sorted.forEach(each -> pack(each, option));
    sketch.back(mark);
    return option;
  }

  private void pack(Unserved pods, Expander.Option option) {
    boolean follows = pods.line.kind.rules().waitsForOtherPods();
    int node = 0;
    int place = 0;
    for (Task task : pods.line.sinceMs.keySet()) {
      if (place++ >= pods.from && !isNominated(task.pod())) {
        node = sketch.putFirst(task.pod(), option.nodes(), follows ? 0 : node);
        node = node >= 0 ? node : open(task.pod(), option);
        if (node < 0) {
          return;
        }
        option.pods().add(task.shape());
      }
    }
  }

  /** Adds a node for the pod; -1 if the group has no more, or the pod would not fit it. */
  private int open(Pod pod, Expander.Option option) {
    int node = option.group().free().nextSetBit(option.nodes().length());
    if (node < 0 || option.nodes().cardinality() == MAX_AT_ONCE) {
      return -1;
    }
    int mark = sketch.mark();
    fleet.sketch(node, sketch);
    if (!sketch.put(pod, node)) {
      sketch.back(mark);
      return -1;
    }
    option.nodes().set(node);
    return node;
  }

  /** Such a pod will have the room of its victims. */
  private boolean isNominated(Pod pod) {
    Remedy remedy = run.remedy();
    return remedy != null && remedy.isNominated(pod);
  }
}
