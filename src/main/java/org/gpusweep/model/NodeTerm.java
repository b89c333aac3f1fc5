package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * One of a node selector's terms. A term that says nothing matches no node.
 *
 * @param labels its {@code matchExpressions}
 * @param fields its {@code matchFields}, whose only key is {@link #NAME_FIELD}
 */
@Internal
public record NodeTerm(Selector labels, Selector fields) implements Serializable {
  public static final String NAME_FIELD = "metadata.name";

  public static NodeTerm of(Requirement... labels) {
    return new NodeTerm(Selector.of(List.of(labels)), Selector.EVERYTHING);
  }

  public boolean matches(Node node) {
    if (fields.isEmpty()) {
      return !labels.isEmpty() && labels.matches(node.labels());
    }
    return labels.matches(node.labels()) && fields.matches(Map.of(NAME_FIELD, node.name()));
  }

  /** Whether the node matches one of the terms, or there are none. */
  public static boolean allow(List<NodeTerm> terms, Node node) {
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i).matches(node)) {
        return true;
      }
    }
    return terms.isEmpty();
  }
}
