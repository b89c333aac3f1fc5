package org.gpusweep.fragmentation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Internal;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * A node's fragmentation without a pass over the typical pods.
 *
 * <p>The free milli of a device is fragmented unless the typical pod could run there. So the
 * measure is a sum over devices, and the typical pods enter only through a {@link LossTable} for
 * each GPU model and level of free CPU. It equals {@link FragmentationClasses#fragmentedMilli} up
 * to rounding. Tables are built on demand, so an instance belongs to one thread.
 */
@Internal
public final class Fragmentation {
  private final List<TypicalPod> typicalPods;
  private final List<TypicalPod> byCpu;
  private final Steps cpuSteps;
  private final boolean anyRestricted;
  private final Map<BitSet, LossTable[]> byAccepting = new HashMap<>();
  private final IdentityHashMap<NodeType, LossTable[]> byType = new IdentityHashMap<>();

  /** The tables of every model, when no typical pod tells models apart. */
  private LossTable @Nullable [] common;

  public Fragmentation(List<TypicalPod> typicalPods) {
    this.typicalPods = typicalPods;
    byCpu = new ArrayList<>(typicalPods);
    byCpu.sort(Comparator.comparingLong(typical -> typical.shape().cpuMilli()));
    long[] cpus = new long[byCpu.size()];
    boolean restricted = false;
    for (int i = 0; i < cpus.length; i++) {
      PodShape pod = byCpu.get(i).shape();
      cpus[i] = pod.cpuMilli();
      restricted |= !pod.gpuModels().isEmpty() || !pod.gpuResource().isEmpty();
    }
    cpuSteps = new Steps(cpus);
    anyRestricted = restricted;
  }

  public List<TypicalPod> typicalPods() {
    return typicalPods;
  }

  /** The node's fragmented GPU milli. */
  public double of(NodeState node) {
    return table(node.type(), node.freeCpuMilli()).of(node);
  }

  /**
   * The table for nodes of this type's GPU model that have this much CPU free. Two amounts share a
   * table only if they hold the same typical pods, CPU pods included.
   */
  public LossTable table(NodeType type, long freeCpuMilli) {
    LossTable[] tables = common != null ? common : byType.get(type);
    return (tables != null ? tables : firstUseOf(type))[cpuSteps.countAtMost(freeCpuMilli)];
  }

  private LossTable[] firstUseOf(NodeType type) {
    LossTable[] tables =
        byAccepting.computeIfAbsent(
            TypicalPods.accepting(byCpu, type), first -> LossTable.forEachCpuLevel(byCpu, type));
    if (anyRestricted) {
      byType.put(type, tables);
    } else {
      common = tables;
    }
    return tables;
  }
}
