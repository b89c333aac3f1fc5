package org.gpusweep.engine.rules.scores;

import org.gpusweep.fragmentation.ExactFragmentation;
import org.gpusweep.fragmentation.Fragmentation;
import org.gpusweep.fragmentation.LossTable;
import org.gpusweep.model.NodeState;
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
    boolean isOf(LossTable otherTable, NodeState other) {
      boolean same =
          table == otherTable
              && node.idleMilli() == other.idleMilli()
              && node.freeGpus() == other.freeGpus()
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
    int hash = (table.hashCode() + node.idleMilli()) * 31 + node.freeGpus();
    int slot = (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    Sum sum = slots[slot];
    if (sum == null || !sum.isOf(table, node)) {
      sum = new Sum(table, node, exact.of(node, freeCpuMilli));
      slots[slot] = sum;
    }
    return sum.milli;
  }
}
