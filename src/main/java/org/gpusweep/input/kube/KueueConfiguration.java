package org.gpusweep.input.kube;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Suggestions;

/** Reads the Configuration of Kueue's controller, which is a file and no object of a cluster. */
final class KueueConfiguration {
  private static final Map<String, KueueObjects.Strategy> STRATEGIES =
      new TreeMap<>(
          Map.of(
              "LessThanOrEqualToFinalShare", KueueObjects.Strategy.AT_MOST_FINAL_SHARE,
              "LessThanInitialShare", KueueObjects.Strategy.BELOW_INITIAL_SHARE));

  /** What is read, and what concerns only the controller's own running. */
  private static final Set<String> KNOWN =
      Set.of(
          "apiVersion",
          "kind",
          "metadata",
          "fairSharing",
          "resources",
          "namespace",
          "health",
          "metrics",
          "webhook",
          "leaderElection",
          "controller",
          "clientConnection",
          "internalCertManagement",
          "tls",
          "integrations",
          "objectRetentionPolicies",
          "managedJobsNamespaceSelector",
          "visibilityServer");

  private static final Set<String> KNOWN_OF_RESOURCES =
      Set.of("excludeResourcePrefixes", "quotaCheckStrategy");

  private KueueConfiguration() {}

  static KueueObjects.Controller read(Tree file, Warnings warnings) {
    Tree resources = file.get("resources");
    warnOfOthers(file, KNOWN, warnings);
    warnOfOthers(resources, KNOWN_OF_RESOURCES, warnings);
    Tree fair = file.get("fairSharing");
    boolean byDefault = !file.get("apiVersion").text().endsWith("v1beta1");
    List<KueueObjects.Strategy> strategies = List.of();
    if (fair.isPresent() && fair.get("enable").flag(byDefault)) {
      strategies =
          fair.get("preemptionStrategies").items().stream()
              .map(KueueConfiguration::strategy)
              .toList();
      strategies = strategies.isEmpty() ? List.of(KueueObjects.Strategy.values()) : strategies;
    }
    return new KueueObjects.Controller(
        strategies,
        resources.get("excludeResourcePrefixes").texts(),
        resources.get("quotaCheckStrategy").text("").equals("IgnoreUndeclared"));
  }

  private static KueueObjects.Strategy strategy(Tree word) {
    KueueObjects.Strategy strategy = STRATEGIES.get(word.text());
    if (strategy == null) {
      throw word.error(Suggestions.unknown("strategy", word.text(), STRATEGIES.keySet()));
    }
    return strategy;
  }

  private static void warnOfOthers(Tree map, Set<String> known, Warnings warnings) {
    map.entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)
                  && value.isPresent()
                  && !Boolean.FALSE.equals(value.toPlain())) {
                warnings.add("Kueue's Configuration", value.path(), "not modelled, and is ignored");
              }
            });
  }
}
