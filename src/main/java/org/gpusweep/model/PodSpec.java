package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;

/** What replicas and copies of a pod have in common, beside their shape. */
@Internal
public record PodSpec(
    String namespace,
    Map<String, String> labels,
    Role role,
    int priority,
    PodRules rules,
    Gang gang,
    Startup startup)
    implements Serializable {

  /** The spec of a pod from a CSV trace. */
  public static final PodSpec PLAIN =
      new PodSpec("", Map.of(), Role.ORDINARY, 0, PodRules.NONE, Gang.NONE, Startup.NONE);

  /** Only ordinary pods are moved, copied or counted as typical; the others belong to a node. */
  public enum Role {
    ORDINARY,
    DAEMON,
    STATIC
  }

  public PodSpec withRules(PodRules other) {
    return new PodSpec(namespace, labels, role, priority, other, gang, startup);
  }

  public PodSpec withGang(Gang other) {
    return new PodSpec(namespace, labels, role, priority, rules, other, startup);
  }

  public PodSpec withPriority(int other) {
    return new PodSpec(namespace, labels, role, other, rules, gang, startup);
  }
}
