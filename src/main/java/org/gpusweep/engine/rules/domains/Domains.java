package org.gpusweep.engine.rules.domains;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Node;

/** The nodes, divided by their values for one label. A domain is given by a small number. */
public final class Domains {
  /** The domain of a node that lacks the label. */
  public static final int NONE = -1;

  /** The domain of the empty value, whether or not a node has it. */
  public static final int BLANK = 0;

  private final int[] byNode;
  private final int count;

  Domains(List<Node> nodes, String key) {
    byNode = new int[nodes.size()];
    Map<String, Integer> numbers = new HashMap<>(Map.of("", BLANK));
    for (int node = 0; node < byNode.length; node++) {
      String value = nodes.get(node).labels().get(key);
      byNode[node] = value == null ? NONE : numbers.computeIfAbsent(value, v -> numbers.size());
    }
    count = numbers.size();
  }

  public int of(int node) {
    return byNode[node];
  }

  /** Every domain's number is below this. */
  public int count() {
    return count;
  }
}
