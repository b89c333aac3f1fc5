package org.gpusweep.engine.queue;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.PodShape;
import org.jspecify.annotations.Nullable;

/**
 * Finds the foremost line that a node has room for, without a look at each line. It is a binary
 * tree over the asks in order of size, in which every branch knows its foremost line and the least
 * that any of its lines asks for.
 */
final class LineIndex {
  private static final long ABSENT = Long.MAX_VALUE;

  // The fields of a branch, which lie side by side.
  private static final int ORDER = 0;
  private static final int GPU = 1;
  private static final int CPU = 2;
  private static final int MEMORY = 3;
  private static final int FIELDS = 4;

  private final int leaves;
  private final int[] leafOfAsk;
  private final @Nullable Line[] lines;
  private final long[] least;

  LineIndex(List<Ask> asks) {
    leaves = Integer.highestOneBit(Math.max(1, 2 * asks.size() - 1));
    leafOfAsk = new int[asks.size()];
    List<Ask> bySize = asks.stream().sorted(Request.LARGEST_FIRST).toList();
    for (int i = 0; i < bySize.size(); i++) {
      leafOfAsk[bySize.get(i).id] = leaves + i;
    }
    lines = new Line[leaves];
    least = new long[2 * leaves * FIELDS];
    Arrays.fill(least, ABSENT);
  }

  void add(Line line) {
    Ask ask = line.asks.get(0);
    int leaf = leafOfAsk[ask.id];
    lines[leaf - leaves] = line;
    least[leaf * FIELDS + ORDER] = line.order;
    least[leaf * FIELDS + GPU] = ask.shape().demandMilli();
    least[leaf * FIELDS + CPU] = ask.shape().cpuMilli();
    least[leaf * FIELDS + MEMORY] = ask.shape().memoryBytes();
    updateAbove(leaf);
  }

  void remove(Line line) {
    int leaf = leafOfAsk[line.asks.get(0).id];
    lines[leaf - leaves] = null;
    Arrays.fill(least, leaf * FIELDS, (leaf + 1) * FIELDS, ABSENT);
    updateAbove(leaf);
  }

  /** The foremost line whose pod's resources the node has free. */
  @Nullable Line firstFitting(NodeState node) {
    if (node.pods() >= node.type().maxPods()) {
      return null;
    }
    int largestPodMilli = Math.max(node.freeGpus() * PodShape.WHOLE_GPU, node.mostFreeMilli());
    return search(1, node, largestPodMilli, ABSENT);
  }

  private @Nullable Line search(int branch, NodeState node, int gpuMilli, long before) {
    int at = branch * FIELDS;
    if (least[at + ORDER] >= before
        || least[at + GPU] > gpuMilli
        || least[at + CPU] > node.freeCpuMilli()
        || least[at + MEMORY] > node.freeMemoryBytes()) {
      return null;
    }
    if (branch >= leaves) {
      Line line = lines[branch - leaves];
      return line != null && line.couldUse(node) ? line : null;
    }
    int near = 2 * branch + (least[2 * at + ORDER] == least[at + ORDER] ? 0 : 1);
    Line first = search(near, node, gpuMilli, before);
    Line better = search(near ^ 1, node, gpuMilli, first == null ? before : first.order);
    return better != null ? better : first;
  }

  private void updateAbove(int leaf) {
    boolean changed = true;
    for (int branch = leaf / 2; branch > 0 && changed; branch /= 2) {
      changed = false;
      for (int at = branch * FIELDS, child = 2 * at; at < (branch + 1) * FIELDS; at++, child++) {
        long value = Math.min(least[child], least[child + FIELDS]);
        changed |= value != least[at];
        least[at] = value;
      }
    }
  }
}
