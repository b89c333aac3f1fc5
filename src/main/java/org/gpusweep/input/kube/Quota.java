package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import io.fabric8.kubernetes.api.model.ScopeSelector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.model.PodControl;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Selector;
import org.jspecify.annotations.Nullable;

/**
 * A ResourceQuota.
 *
 * @param hard the limits on what pods use
 * @param used what its status says of those
 * @param scopes selects pods by their {@link #scopesOf scopes}
 * @param otherLimits the names of limits on claims and controllers, which can stop pods too
 */
record Quota(
    Ref ref,
    Map<String, BigDecimal> hard,
    Map<String, BigDecimal> used,
    Selector scopes,
    List<String> otherLimits) {
  private static final String REQUESTS = "requests.";
  private static final String LIMITS = "limits.";
  private static final Pattern OF_PODS =
      Pattern.compile(
          "(count/)?pods|(requests\\.|limits\\.)?(cpu|memory|ephemeral-storage)|(requests\\.)?hugepages-.*|requests\\..*/.*");
  private static final Pattern HARMLESS =
      Pattern.compile("(count/)?(services|secrets|configmaps|resourcequotas|ingresses).*");

  static Quota read(ResourceQuota quota, Item item) {
    ResourceQuotaSpec spec = requireNonNullElse(quota.getSpec(), new ResourceQuotaSpec());
    List<Requirement> scopes = new ArrayList<>();
    spec.getScopes()
        .forEach(
            scope -> scopes.add(new Requirement(scope, Requirement.Operator.EXISTS, List.of())));
    for (var each :
        requireNonNullElse(spec.getScopeSelector(), new ScopeSelector()).getMatchExpressions()) {
      scopes.add(
          Selectors.requirement(
              each,
              each.getScopeName(),
              item.oneOf(each, "operator", each.getOperator(), Selectors.LABEL_OPERATORS),
              each.getValues(),
              item));
    }
    if (quota.getSpec() == null) {
      item.warn(
          "its spec",
          "is missing, as in a snapshot of release 0.1, so the quota limits nothing; import again");
    }
    Map<String, BigDecimal> hard = Quantities.of(spec.getHard());
    List<String> others =
        hard.keySet().stream()
            .filter(name -> !OF_PODS.matcher(name).matches() && !HARMLESS.matcher(name).matches())
            .toList();
    hard.keySet().removeIf(name -> !OF_PODS.matcher(name).matches());
    return new Quota(
        item.ref(),
        hard,
        Quantities.of(quota.getStatus() == null ? null : quota.getStatus().getUsed()),
        Selector.of(scopes),
        others);
  }

  /** The scopes that a pod is in, as labels. Only that of its priority class has a value. */
  static Map<String, String> scopesOf(Requests requests, PodRules rules, String priorityClass) {
    Map<String, String> scopes = new HashMap<>();
    boolean asks =
        Stream.concat(
                Stream.of(requests.podLevel()),
                requests.containers().stream()
                    .flatMap(part -> Stream.of(part.requests(), part.limits())))
            .anyMatch(
                each ->
                    Quantities.milli(each.get(Requests.CPU))
                            + Quantities.units(each.get(Requests.MEMORY))
                        > 0);
    scopes.put(asks ? "NotBestEffort" : "BestEffort", "");
    scopes.put(rules.control().deadlineMs() > 0 ? "Terminating" : "NotTerminating", "");
    if (!priorityClass.isEmpty()) {
      scopes.put("PriorityClass", priorityClass);
    }
    if (Stream.concat(rules.affinity().stream(), rules.antiAffinity().stream())
        .anyMatch(
            term ->
                !term.namespaces().isEmpty()
                    || !term.namespaceSelector().equals(Selector.NOTHING))) {
      scopes.put("CrossNamespacePodAffinity", "");
    }
    return scopes;
  }

  /**
   * What a pod of its scopes uses. A new pod that leaves out CPU or memory where those are limited
   * is refused, which is a charge against a limit of 0.
   */
  List<PodControl.Charge> charges(Requests requests, boolean isNew) {
    List<PodControl.Charge> charges = new ArrayList<>();
    Map<String, BigDecimal> asked = requests.total();
    Map<String, BigDecimal> limited = requests.limits();
    hard.forEach(
        (name, most) -> {
          boolean ofLimits = name.startsWith(LIMITS);
          String resource =
              name.substring(
                  ofLimits ? LIMITS.length() : name.startsWith(REQUESTS) ? REQUESTS.length() : 0);
          BigDecimal amount =
              List.of("pods", "count/pods").contains(name)
                  ? BigDecimal.ONE
                  : (ofLimits ? limited : asked).get(resource);
          if (isNew
              && List.of(Requests.CPU, Requests.MEMORY).contains(resource)
              && requests.podLevel().isEmpty()
              && !requests.containers().stream()
                  .allMatch(
                      part -> (ofLimits ? part.limits() : part.requests()).containsKey(resource))) {
            charges.add(
                new PodControl.Charge(
                    ref + ", under which every container must give " + name, 1, 0));
          } else if (inUnits(name, amount) > 0) {
            charges.add(
                new PodControl.Charge(limit(name), inUnits(name, amount), inUnits(name, most)));
          }
        });
    return charges;
  }

  /** What the status says is used, by the limit as a charge names it. */
  Map<String, Long> usedByLimit() {
    Map<String, Long> amounts = new HashMap<>();
    used.forEach((name, amount) -> amounts.put(limit(name), inUnits(name, amount)));
    return amounts;
  }

  private String limit(String name) {
    return ref + ", which is out of " + name;
  }

  private static long inUnits(String name, @Nullable BigDecimal amount) {
    return name.equals(Requests.CPU) || name.endsWith("." + Requests.CPU)
        ? Quantities.milli(amount)
        : Quantities.units(amount);
  }
}
