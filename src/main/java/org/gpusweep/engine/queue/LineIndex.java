package org.gpusweep.engine.queue;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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

  private int leaves;

  /** Each class's place among the leaves. Those that come during the run follow the sorted ones. */
  private final int[] slotOfClass;

  private @Nullable Line[] lines;
  private long[] least;
  private final long[] offered = new long[RESOURCES.length];

  LineIndex(List<EquivalenceClass> classes) {
    slotOfClass = new int[classes.size()];
    List<EquivalenceClass> bySize =
        classes.stream().sorted(EquivalenceClass.LARGEST_FIRST).toList();
    for (int i = 0; i < bySize.size(); i++) {
      slotOfClass[bySize.get(i).id] = i;
    }
    allocate(classes.size());
  }

  private void allocate(int classes) {
    leaves = Integer.highestOneBit(Math.max(1, 2 * classes - 1));
    lines = new Line[leaves];
    least = new long[2 * leaves * FIELDS];
    Arrays.fill(least, ABSENT);
  }

  void add(Line line) {
    EquivalenceClass kind = line.classes.get(0);
    if (kind.id >= leaves) {
      List<Line> present = Arrays.stream(lines).filter(Objects::nonNull).toList();
      allocate(kind.id + 1);
      present.forEach(this::add);
    }
    int leaf = leafOf(kind);
    lines[leaf - leaves] = line;
    least[leaf * FIELDS + ORDER] = line.order;
    for (int i = 0; i < RESOURCES.length; i++) {
      least[leaf * FIELDS + i] = RESOURCES[i].asked().applyAsLong(kind.shape());
    }
    updateAbove(leaf);
  }

  void remove(Line line) {
    int leaf = leafOf(line.classes.get(0));
    lines[leaf - leaves] = null;
    Arrays.fill(least, leaf * FIELDS, (leaf + 1) * FIELDS, ABSENT);
    updateAbove(leaf);
  }

  /** Whether any line stands before that order. */
  boolean hasBefore(long order) {
    return least[FIELDS + ORDER] < order;
  }

  /** The foremost line before that order whose pod's resources the node has free. */
  @Nullable Line firstFitting(NodeState node, long before) {
    for (int i = 0; i < RESOURCES.length; i++) {
      offered[i] = RESOURCES[i].offered().applyAsLong(node);
    }
    return Resource.PODS.offered().applyAsLong(node) == 0 ? null : search(1, node, before);
  }

  private int leafOf(EquivalenceClass kind) {
    return leaves + (kind.id < slotOfClass.length ? slotOfClass[kind.id] : kind.id);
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
