package org.gpusweep.model;

import java.io.Serializable;

/**
 * A group of pods that is bound all at once or not at all.
 *
 * @param name unique across namespaces; empty for a pod in no gang
 * @param minMember how many must be bound together; 0 means all of them
 */
@Internal
public record Gang(String name, int minMember) implements Serializable {
  public static final Gang NONE = new Gang("", 0);
}
