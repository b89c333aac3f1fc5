package org.gpusweep.engine.scheduler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.jspecify.annotations.Nullable;

/**
 * Every node's state, by rank, and the nodes in order of their last change. Walking from {@link
 * #newest} visits each node that changed since some moment exactly once.
 */
final class NodeStates {
  /** A node that is off has nothing, not even a slot for a pod. */
  private static final NodeState OFF = NodeState.empty(new NodeType(0, 0, 0, "", "", 0, Map.of()));

  private static final NodeState HIDDEN = NodeState.empty(OFF.type());

  private static final NodeState ABSENT = NodeState.empty(OFF.type());

  private final NodeState[] states;
  private final int[] typeIndex;
  private final List<NodeState> emptyByType = new ArrayList<>();

  /** The index of the type of each node that has no pods, else -1. */
  private final int[] emptyType;

  /** What each node {@linkplain Sieve#offeredBy offers}. */
  private final long[] offered;

  // A circular list whose head is the extra last entry, which never counts as changed.
  private final int[] older;
  private final int[] newer;
  private final long[] changedAt;
  private final long[] freedAt;
  private long clock;

  NodeStates(List<Node> nodes) {
    int size = nodes.size();
    states = new NodeState[size];
    typeIndex = new int[size];
    Map<NodeType, Integer> types = new HashMap<>();
    for (int node = 0; node < size; node++) {
      NodeType type = nodes.get(node).type();
      Integer index = types.get(type);
      if (index == null) {
        index = types.size();
        types.put(type, index);
        emptyByType.add(NodeState.empty(type));
      }
      typeIndex[node] = index;
      states[node] = emptyByType.get(index);
    }
    emptyType = typeIndex.clone();
    offered = new long[size];
    Arrays.setAll(offered, node -> Sieve.offeredBy(states[node]));
    older = new int[size + 1];
    newer = new int[size + 1];
    changedAt = new long[size + 1];
    freedAt = new long[size];
    for (int node = 0; node <= size; node++) {
      older[node] = (node + 1) % (size + 1);
      newer[older[node]] = node;
    }
  }

  int size() {
    return states.length;
  }

  int types() {
    return emptyByType.size();
  }

  NodeState get(int node) {
    return states[node];
  }

  long offered(int node) {
    return offered[node];
  }

  /** A number that empty nodes in equal states share, below {@link #types}; -1 if it has pods. */
  int emptyType(int node) {
    return emptyType[node];
  }

  /** Why no pod may go to the node at all, or null. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable String closure(int node) {
    return states[node] == OFF
        ? "node(s) were down"
        : states[node] == HIDDEN
            ? Scheduler.HIDDEN
            : states[node] == ABSENT ? "node(s) were not provisioned" : null;
  }

  NodeState whenEmpty(int node) {
    return emptyByType.get(typeIndex[node]);
  }

  /** Has no pod fit the node, whatever it holds, until the result is run. */
  Runnable hide(int node) {
    NodeState real = states[node];
    replace(node, HIDDEN);
    return () -> replace(node, real);
  }

  /** Puts a state in the node's place without noting a change, and gives the one to put back. */
  NodeState swap(int node, NodeState state) {
    NodeState real = states[node];
    states[node] = state;
    return real;
  }

  void power(int node, boolean on) {
    replace(node, on ? whenEmpty(node) : OFF);
  }

  void withdraw(int node) {
    replace(node, ABSENT);
  }

  private void replace(int node, NodeState state) {
    set(node, state);
    freedAt[node] = clock;
    emptyType[node] = closure(node) == null ? emptyType[node] : -1;
  }

  void set(int node, NodeState state) {
    if (state.pods() < states[node].pods()) {
      freedAt[node] = clock + 1;
    }
    states[node] = state;
    offered[node] = Sieve.offeredBy(state);
    emptyType[node] = state.pods() == 0 ? typeIndex[node] : -1;
    changedAt[node] = ++clock;
    int head = states.length;
    older[newer[node]] = older[node];
    newer[older[node]] = newer[node];
    older[node] = older[head];
    newer[older[head]] = node;
    older[head] = node;
    newer[node] = head;
  }

  /** The number of changes so far. */
  long clock() {
    return clock;
  }

  int newest() {
    return older[states.length];
  }

  int older(int node) {
    return older[node];
  }

  /**
   * Whether the node has lost a pod or come back, which alone can make room for one that did not
   * fit.
   */
  boolean freedSince(int node, long moment) {
    return freedAt[node] > moment;
  }

  boolean changedSince(int node, long moment) {
    return changedAt[node] > moment;
  }
}
