package org.gpusweep.model;

import java.io.Serializable;
import java.util.HashSet;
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

  /** This DaemonSet applied over an earlier one of its name, whose pods stay. */
  DaemonTemplate over(DaemonTemplate earlier) {
    Set<String> both = new HashSet<>(covered);
    both.addAll(earlier.covered);
    return new DaemonTemplate(name, shape, spec, hostNetwork, nodeName, both);
  }
}
