package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;

/** A named machine. What is free on it during a run is a {@link NodeState}. */
public record Node(
    String name, NodeType type, Map<String, String> labels, @Internal NodeTraits traits)
    implements Serializable {

  /** Use {@link #of}, which stays as it is when the record gains a component. */
  @Internal
  public Node {}

  public static Node of(String name, NodeType type) {
    return new Node(name, type, Map.of(), NodeTraits.NONE);
  }
}
