package org.gpusweep.model;

import java.io.Serializable;
import java.util.Set;

/**
 * A DaemonSet.
 *
 * @param spec its template's, with the role {@code DAEMON} and only the tolerations that it names
 * @param nodeName its template's {@code nodeName}, or empty
 * @param covered the names of the nodes for which the input already holds one of its pods
 */
@Internal
public record DaemonTemplate(
    String name,
    PodShape shape,
    PodSpec spec,
    boolean hostNetwork,
    String nodeName,
    Set<String> covered)
    implements Serializable {

  public DaemonTemplate {
    covered = Set.copyOf(covered);
  }
}
