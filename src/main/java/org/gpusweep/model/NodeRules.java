package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;

/**
 * A pod's node selector and node affinity.
 *
 * @param selector its {@code nodeSelector}
 * @param required a node must match one of these, unless there are none
 */
@Internal
public record NodeRules(Selector selector, List<NodeTerm> required, List<Preference> preferred)
    implements Serializable {
  public static final NodeRules NONE = new NodeRules(Selector.EVERYTHING, List.of(), List.of());

  /** The keys of a {@code nodeSelector} that name one node. */
  private static final List<String> PINNING_KEYS = List.of(NodeTraits.HOSTNAME, "node-ip");

  /** A preferred term, of weight 1 to 100. */
  public record Preference(int weight, NodeTerm term) implements Serializable {}

  public NodeRules {
    required = List.copyOf(required);
    preferred = List.copyOf(preferred);
  }

  /** Whether there is a selector or a required term. */
  public boolean restricts() {
    return !selector.isEmpty() || !required.isEmpty();
  }

  public boolean allows(Node node) {
    return selector.matches(node.labels()) && NodeTerm.allow(required, node);
  }

  boolean pins() {
    for (Requirement requirement : selector.requirements()) {
      if (PINNING_KEYS.contains(requirement.key())) {
        return true;
      }
    }
    return false;
  }

  NodeRules unpinned() {
    List<Requirement> kept =
        selector.requirements().stream().filter(r -> !PINNING_KEYS.contains(r.key())).toList();
    return new NodeRules(Selector.of(kept), required, preferred);
  }
}
