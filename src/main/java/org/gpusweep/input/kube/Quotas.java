package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.PodRules;

/** The ResourceQuotas in force, and which new pods they let the API server create. */
final class Quotas {
  private final Map<String, List<Quota>> byNamespace = new HashMap<>();
  private final Warnings warnings;

  Quotas(Inventory own, Inventory base, Warnings warnings) {
    this.warnings = warnings;
    Map<Ref, Quota> all = new HashMap<>(base.quotas);
    all.putAll(own.quotas);
    all.values().stream()
        .sorted(Comparator.comparing(quota -> quota.ref().name()))
        .forEach(
            quota ->
                byNamespace
                    .computeIfAbsent(quota.ref().namespace(), name -> new ArrayList<>())
                    .add(quota));
  }

  boolean isEmpty() {
    return byNamespace.isEmpty();
  }

  List<PodControl.Charge> charges(
      String namespace, Requests requests, PodRules rules, String priorityClass, boolean isNew) {
    List<PodControl.Charge> charges = new ArrayList<>();
    for (Quota quota : byNamespace.getOrDefault(namespace, List.of())) {
      if (quota.scopes().matches(Quota.scopesOf(requests, rules, priorityClass))) {
        charges.addAll(quota.charges(requests, isNew));
      }
      if (isNew && !quota.otherLimits().isEmpty()) {
        warnings.add(
            quota.ref().toString(),
            "spec.hard",
            "the limit on " + quota.otherLimits().get(0) + " is not enforced");
      }
    }
    return charges;
  }

  /**
   * The new pods that cannot be created, each with the limit that stops it. A pod holds its quota
   * whether or not it has a node.
   *
   * @param deleted pods that exist too, but are about to go
   * @param fresh in the order in which they are made
   */
  Map<Pod, String> stopped(List<Pod> existing, List<Pod> deleted, List<Pod> fresh) {
    Map<String, Long> used = new HashMap<>();
    Stream.concat(existing.stream(), deleted.stream()).forEach(pod -> charge(pod, 1, used));
    // The status also counts the pods that a dump leaves out.
    byNamespace.values().stream()
        .flatMap(List::stream)
        .forEach(
            quota ->
                quota
                    .usedByLimit()
                    .forEach((limit, amount) -> used.merge(limit, amount, Math::max)));
    deleted.forEach(pod -> charge(pod, -1, used));
    var stopped = new IdentityHashMap<Pod, String>();
    for (Pod pod : fresh) {
      pod.spec().rules().control().charges().stream()
          .filter(charge -> used.getOrDefault(charge.limit(), 0L) + charge.amount() > charge.hard())
          .findFirst()
          .ifPresentOrElse(charge -> stopped.put(pod, charge.limit()), () -> charge(pod, 1, used));
    }
    return stopped;
  }

  private static void charge(Pod pod, int sign, Map<String, Long> used) {
    pod.spec()
        .rules()
        .control()
        .charges()
        .forEach(charge -> used.merge(charge.limit(), sign * charge.amount(), Long::sum));
  }
}
