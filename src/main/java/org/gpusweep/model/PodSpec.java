package org.gpusweep.model;

import java.io.Serializable;
import java.util.Map;

/**
 * What replicas and copies of a pod have in common, beside their shape.
 *
 * @param controller the topmost one, as in {@code Deployment/web}; empty if none is known
 * @param tenant whose it is: a trace's tenant, or a manifest's namespace; empty if none
 */
@Internal
public record PodSpec(
    String namespace,
    Map<String, String> labels,
    Role role,
    int priority,
    PodRules rules,
    Gang gang,
    Startup startup,
    String controller,
    String tenant,
    Disruption disruption)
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

  /** The spec of a pod whose tenant is its namespace. */
  public PodSpec(
      String namespace,
      Map<String, String> labels,
      Role role,
      int priority,
      PodRules rules,
      Gang gang,
      Startup startup,
      String controller) {
    this(
        namespace,
        labels,
        role,
        priority,
        rules,
        gang,
        startup,
        controller,
        namespace,
        Disruption.OF_TRACE);
  }

  /** The spec of a pod that has no controller. */
  public PodSpec(
      String namespace,
      Map<String, String> labels,
      Role role,
      int priority,
      PodRules rules,
      Gang gang,
      Startup startup) {
    this(namespace, labels, role, priority, rules, gang, startup, "");
  }

  /** The controller's name without its kind. */
  public String controllerName() {
    return controller.substring(controller.indexOf('/') + 1);
  }

  public PodSpec withRules(PodRules other) {
    return new PodSpec(
        namespace, labels, role, priority, other, gang, startup, controller, tenant, disruption);
  }

  public PodSpec withGang(Gang other) {
    return new PodSpec(
        namespace, labels, role, priority, rules, other, startup, controller, tenant, disruption);
  }

  public PodSpec withTenant(String other) {
    return new PodSpec(
        namespace, labels, role, priority, rules, gang, startup, controller, other, disruption);
  }

  public PodSpec withPriority(int other) {
    return new PodSpec(
        namespace, labels, role, other, rules, gang, startup, controller, tenant, disruption);
  }

  public PodSpec withDisruption(Disruption other) {
    return new PodSpec(
        namespace, labels, role, priority, rules, gang, startup, controller, tenant, other);
  }
}
