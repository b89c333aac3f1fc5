package org.gpusweep.model;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Map;

/** One pod of a workload or a cluster. */
public record Pod(
    String name,
    PodShape shape,
    @Internal PodSpec spec,
    @Internal PodTimes times,
    @Internal Pin pin)
    implements Serializable {

  /** By name, then by namespace. */
  @Internal
  public static final Comparator<Pod> BY_NAME =
      Comparator.comparing(Pod::name, Names::compare).thenComparing(Pod::namespace, Names::compare);

  /** Use {@link #of}, which stays as it is when the record gains a component. */
  @Internal
  public Pod {}

  public static Pod of(String name, PodShape shape) {
    return new Pod(name, shape, PodSpec.PLAIN, PodTimes.NONE, Pin.NONE);
  }

  /** Empty for a pod from a CSV trace. */
  public String namespace() {
    return spec.namespace();
  }

  /** Its name, after its namespace if it has one. */
  @Internal
  public String fullName() {
    return namespace().isEmpty() ? name : namespace() + "/" + name;
  }

  /** A trace's tenant, or a manifest's namespace; empty if it has none. */
  public String tenant() {
    return spec.tenant();
  }

  public Map<String, String> labels() {
    return spec.labels();
  }

  /** Whether it is neither a DaemonSet pod nor a static pod. */
  @Internal
  public boolean isOrdinary() {
    return spec.role() == PodSpec.Role.ORDINARY;
  }

  /** Whether it is ordinary and not being deleted, and so may be placed again or copied. */
  @Internal
  public boolean isMovable() {
    return isOrdinary() && !spec.rules().terminating();
  }

  /** This pod, free to go to any node. */
  @Internal
  public Pod unpinned() {
    return new Pod(name, shape, unpinnedSpec(), times, Pin.NONE);
  }

  /** An unpinned copy that has no times, and is in no gang. */
  @Internal
  public Pod copy(String copyName) {
    PodSpec alone =
        spec.gang().name().isEmpty() ? unpinnedSpec() : unpinnedSpec().withGang(Gang.NONE);
    return new Pod(copyName, shape.unshared(), alone, PodTimes.NONE, Pin.NONE);
  }

  /**
   * The pod that its controller makes when this one is deleted for the nth time. As in Kubernetes,
   * it has another name unless it is a StatefulSet's or a static pod. So that a trace's rows can be
   * followed, its pods keep theirs too.
   */
  @Internal
  public Pod replacement(int nth) {
    boolean keepsName =
        namespace().isEmpty()
            || spec.role() == PodSpec.Role.STATIC
            || spec.controller().startsWith("StatefulSet/")
            || labels().containsKey("statefulset.kubernetes.io/pod-name");
    String next = keepsName ? name : name.replaceFirst("-again-\\d+$", "") + "-again-" + nth;
    // Beside devices, a selector that names a node only records where a snapshot had the pod.
    PodSpec free = isOrdinary() && !pin.devices().isEmpty() ? unpinnedSpec() : spec;
    return new Pod(next, shape, free, times, isOrdinary() ? Pin.NONE : Pin.to(pin.node()));
  }

  @SuppressWarnings("ReferenceEquality") // Keeps one spec shared among copies.
  private PodSpec unpinnedSpec() {
    PodRules rules = spec.rules().unpinned();
    return rules == spec.rules() ? spec : spec.withRules(rules);
  }
}
