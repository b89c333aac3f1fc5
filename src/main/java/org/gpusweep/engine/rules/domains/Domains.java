package org.gpusweep.engine.rules.domains;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeSet;
import org.jspecify.annotations.Nullable;

/** The nodes, divided by their values for one label. A domain is given by a small number. */
public final class Domains {
  /** The domain of a node that lacks the label. */
  public static final int NONE = -1;

  /** The domain of the empty value, whether or not a node has it. */
  public static final int BLANK = 0;

  private final int[] byNode;
  private final int count;

  // Each domain's nodes, as a chain of pieces: the bits that it has in one word of a NodeSet.
  private final int[] firstPiece;
  private final int[] nextPiece;
  private final int[] word;
  private final long[] bits;

  Domains(List<Node> nodes, String key) {
    this(nodes, node -> node.labels().get(key));
  }

  /** Divides them by any value. */
  public Domains(List<Node> nodes, Function<Node, @Nullable Object> valueOf) {
    byNode = new int[nodes.size()];
    Map<Object, Integer> numbers = new HashMap<>(Map.of("", BLANK));
    for (int node = 0; node < byNode.length; node++) {
      Object value = valueOf.apply(nodes.get(node));
      byNode[node] = value == null ? NONE : numbers.computeIfAbsent(value, v -> numbers.size());
    }
    count = numbers.size();
    firstPiece = new int[count + 1];
    Arrays.fill(firstPiece, -1);
    nextPiece = new int[byNode.length];
    word = new int[byNode.length];
    bits = new long[byNode.length];
    for (int node = 0, pieces = 0; node < byNode.length; node++) {
      int slot = byNode[node] + 1;
      if (firstPiece[slot] < 0 || word[firstPiece[slot]] != node >> 6) {
        nextPiece[pieces] = firstPiece[slot];
        word[pieces] = node >> 6;
        firstPiece[slot] = pieces++;
      }
      bits[firstPiece[slot]] |= 1L << node;
    }
  }

  public int of(int node) {
    return byNode[node];
  }

  /** Every domain's number is below this. */
  public int count() {
    return count;
  }

  /** Some node of a domain that has any. */
  public int anyOf(int domain) {
    int piece = firstPiece[domain + 1];
    return (word[piece] << 6) + Long.numberOfTrailingZeros(bits[piece]);
  }

  /** How many of these nodes are in the domain. */
  public int countIn(int domain, NodeSet nodes) {
    int found = 0;
    for (int piece = firstPiece[domain + 1]; piece >= 0; piece = nextPiece[piece]) {
      found += nodes.countOf(word[piece], bits[piece]);
    }
    return found;
  }

  /** Takes the nodes of a domain, which may be {@link #NONE}, out of the set. */
  public void remove(int domain, NodeSet nodes) {
    for (int piece = firstPiece[domain + 1]; piece >= 0; piece = nextPiece[piece]) {
      nodes.remove(word[piece], bits[piece]);
    }
  }
}
