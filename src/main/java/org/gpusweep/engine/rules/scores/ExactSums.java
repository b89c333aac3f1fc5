package org.gpusweep.engine.rules.scores;

import static org.gpusweep.model.PodShape.WHOLE_GPU;

import org.gpusweep.fragmentation.ExactFragmentation;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.LossTable;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * Remembers recent results of {@link ExactFragmentation}. Nodes that share a {@link LossTable} and
 * have the same free on their devices give the very same sums, and a run meets few such cases.
 */
final class ExactSums {
  private static final int SLOT_BITS = 12;

  private final Fragmentation tables;
  private final ExactFragmentation exact;
  private final @Nullable Sum[] slots = new Sum[1 << SLOT_BITS];

  private record Sum(LossTable table, NodeState node, double milli) {
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(LossTable otherTable, NodeState other, int takenGpus) {
      boolean same =
          table == otherTable
              && node.idleMilli() == other.idleMilli() - takenGpus * WHOLE_GPU
              && node.freeGpus() == other.freeGpus() - takenGpus
              && node.partlyUsedGpus() == other.partlyUsedGpus();
      for (int i = 0; same && i < node.partlyUsedGpus(); i++) {
        same = node.partlyUsedFreeMilli(i) == other.partlyUsedFreeMilli(i);
      }
      return same;
    }
  }

  ExactSums(Fragmentation tables) {
    this.tables = tables;
    exact = new ExactFragmentation(tables.typicalPods());
  }

  /** The fragmented milli of the node's devices, were it to have this much CPU free. */
  double of(NodeState node, long freeCpuMilli) {
    LossTable table = tables.table(node.type(), freeCpuMilli);
    int slot = slotOf(table, node, 0);
    Sum sum = slots[slot];
    if (sum == null || !sum.isOf(table, node, 0)) {
      sum = new Sum(table, node, exact.of(node, freeCpuMilli));
      slots[slot] = sum;
    }
    return sum.milli;
  }

  /** The same once the node holds a pod that is no share. As a rule that state need not be made. */
  double with(PodShape pod, NodeState node, long freeCpuMilli) {
    int taken = pod.gpuCount();
    LossTable table = tables.table(node.type(), freeCpuMilli);
    Sum sum = slots[slotOf(table, node, taken)];
    return sum != null && node.isPlain(pod) && pod.claims() == null && sum.isOf(table, node, taken)
        ? sum.milli
        : of(node.with(pod, node.lowestFreeDevices(taken)), freeCpuMilli);
  }

  private static int slotOf(LossTable table, NodeState node, int takenGpus) {
    int hash = table.hashCode() + node.idleMilli() - takenGpus * WHOLE_GPU;
    hash = hash * 31 + node.freeGpus() - takenGpus;
    return (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
  }
}
