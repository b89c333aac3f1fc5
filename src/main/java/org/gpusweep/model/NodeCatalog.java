package org.gpusweep.model;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The types of node that are on sale, one node for each. */
@Internal
public record NodeCatalog(List<Node> types, List<String> warnings) implements Serializable {
  public static final int MAX_TYPES = 64;

  public NodeCatalog {
    types = List.copyOf(types);
    warnings = List.copyOf(warnings);
  }

  /** Types are told apart by name, and have a price each or none at all. */
  public static void check(List<Node> types, Prices prices) {
    Set<String> names = new HashSet<>();
    for (Node type : types) {
      if (!names.add(type.name())) {
        throw new InputException("the catalog has two nodes named " + Names.quote(type.name()));
      }
    }
    prices.check(types);
  }
}
