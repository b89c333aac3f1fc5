package org.gpusweep.engine.queue;

import java.util.Arrays;
import java.util.List;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.NodeState;
import org.jspecify.annotations.Nullable;

/**
 * Finds the foremost line that a node has room for, without a look at each line. It is a binary
 * tree over the classes in order of size, in which every branch knows its foremost line and the
 * least that any of its lines asks for.
 */
final class LineIndex {
  private static final long ABSENT = Long.MAX_VALUE;

  private static final Resource[] RESOURCES = {Resource.GPU, Resource.CPU, Resource.MEMORY};

  // The fields of a branch lie side by side: one for each resource, and then the order.
  private static final int ORDER = RESOURCES.length;
  private static final int FIELDS = ORDER + 1;

  private final int leaves;
  private final int[] leafOfClass;
  private final @Nullable Line[] lines;
  private final long[] least;
  private final long[] offered = new long[RESOURCES.length];

  LineIndex(List<EquivalenceClass> classes) {
    leaves = Integer.highestOneBit(Math.max(1, 2 * classes.size() - 1));
    leafOfClass = new int[classes.size()];
    List<EquivalenceClass> bySize =
        classes.stream().sorted(EquivalenceClass.LARGEST_FIRST).toList();
    for (int i = 0; i < bySize.size(); i++) {
      leafOfClass[bySize.get(i).id] = leaves + i;
    }
    lines = new Line[leaves];
    least = new long[2 * leaves * FIELDS];
    Arrays.fill(least, ABSENT);
  }

  void add(Line line) {
    EquivalenceClass kind = line.classes.get(0);
    int leaf = leafOfClass[kind.id];
    lines[leaf - leaves] = line;
    least[leaf * FIELDS + ORDER] = line.order;
    for (int i = 0; i < RESOURCES.length; i++) {
      least[leaf * FIELDS + i] = RESOURCES[i].asked().applyAsLong(kind.shape());
    }
    updateAbove(leaf);
  }

  void remove(Line line) {
    int leaf = leafOfClass[line.classes.get(0).id];
    lines[leaf - leaves] = null;
    Arrays.fill(least, leaf * FIELDS, (leaf + 1) * FIELDS, ABSENT);
    updateAbove(leaf);
  }

  /** The foremost line whose pod's resources the node has free. */
  @Nullable Line firstFitting(NodeState node) {
    for (int i = 0; i < RESOURCES.length; i++) {
      offered[i] = RESOURCES[i].offered().applyAsLong(node);
    }
    return Resource.PODS.offered().applyAsLong(node) == 0 ? null : search(1, node, ABSENT);
  }

  private @Nullable Line search(int branch, NodeState node, long before) {
    int at = branch * FIELDS;
    if (least[at + ORDER] >= before) {
      return null;
    }
    for (int i = 0; i < RESOURCES.length; i++) {
      if (least[at + i] > offered[i]) {
        return null;
      }
    }
    if (branch >= leaves) {
      Line line = lines[branch - leaves];
      return line != null && line.couldUse(node) ? line : null;
    }
    int near = 2 * branch + (least[2 * at + ORDER] == least[at + ORDER] ? 0 : 1);
    Line first = search(near, node, before);
    Line better = search(near ^ 1, node, first == null ? before : first.order);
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
