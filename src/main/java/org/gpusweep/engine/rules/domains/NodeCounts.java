package org.gpusweep.engine.rules.domains;

import java.util.Arrays;

/** A number of pods on each of a few nodes, in order of rank. Nodes that have none take no room. */
public final class NodeCounts {
  private int[] nodes = new int[1];
  private int[] counts = new int[1];
  private int size;

  /** The number of nodes that have a pod. */
  public int size() {
    return size;
  }

  /** The rank of the node with this many before it. */
  public int node(int index) {
    return nodes[index];
  }

  public int count(int index) {
    return counts[index];
  }

  /** The pods on that node. */
  public int on(int node) {
    int index = Arrays.binarySearch(nodes, 0, size, node);
    return index < 0 ? 0 : counts[index];
  }

  public boolean contains(int node) {
    return Arrays.binarySearch(nodes, 0, size, node) >= 0;
  }

  public void add(int node, int change) {
    int index = Arrays.binarySearch(nodes, 0, size, node);
    if (index < 0) {
      insert(-index - 1, node, change);
    } else if (counts[index] + change != 0) {
      counts[index] += change;
    } else {
      size--;
      System.arraycopy(nodes, index + 1, nodes, index, size - index);
      System.arraycopy(counts, index + 1, counts, index, size - index);
    }
  }

  private void insert(int index, int node, int count) {
    if (size == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * size);
      counts = Arrays.copyOf(counts, 2 * size);
    }
    System.arraycopy(nodes, index, nodes, index + 1, size - index);
    System.arraycopy(counts, index, counts, index + 1, size - index);
    nodes[index] = node;
    counts[index] = count;
    size++;
  }
}
