package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.input.kube.kinds.Kueue;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Names;
import org.gpusweep.model.QueueSpec;
import org.jspecify.annotations.Nullable;

/** Reads a ClusterQueue or a Cohort. */
final class QueueReader {
  private static final String NEXT = "TryNextFlavor";
  private static final String STOP = "MayStopSearch";

  private QueueReader() {}

  static QueueSpec read(Kueue.QuotaSpec spec, Item item) {
    Quantity weight = spec.fairSharing().weight();
    Set<String> covered = new HashSet<>();
    return new QueueSpec(
        item.name(),
        Stream.of(spec.cohortName(), spec.cohort(), spec.parentName(), spec.parent())
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse(""),
        weight == null ? 1 : Quantities.parse(weight.getAmount()).doubleValue(),
        spec.resourceGroups().stream().map(group -> group(group, covered, item)).toList(),
        item.kind() == Kind.COHORT ? null : rules(spec, item));
  }

  /** As {@link KueueObjects#scaleOf} counts it. */
  static long amount(String resource, BigDecimal quantity) {
    return Quantities.units(quantity.multiply(BigDecimal.valueOf(KueueObjects.scaleOf(resource))));
  }

  static boolean isStopped(Object spec, String policy, Item item) {
    if (policy.equals("HoldAndDrain")) {
      item.warn("spec.stopPolicy", "nothing new is admitted, but what runs is not drained");
    }
    return !word(spec, "stopPolicy", policy, item, "None", "Hold", "HoldAndDrain").equals("None");
  }

  private static QueueSpec.Group group(Kueue.ResourceGroup group, Set<String> covered, Item item) {
    for (String resource : group.coveredResources()) {
      if (!covered.add(resource)) {
        throw item.fault(group, "coveredResources", Names.quote(resource) + " is covered twice");
      }
    }
    Map<String, QueueSpec.FlavorQuota> flavors = new LinkedHashMap<>();
    for (Kueue.FlavorQuotas flavor : group.flavors()) {
      Map<String, QueueSpec.Limits> limits = new HashMap<>();
      flavor.resources().forEach(quota -> limits.put(quota.name(), limits(quota, item)));
      if (!limits.keySet().equals(Set.copyOf(group.coveredResources()))
          || limits.size() < flavor.resources().size()) {
        throw item.fault(flavor, "resources", "must name each of the coveredResources once");
      }
      String name = item.required(flavor, "name", flavor.name());
      List<QueueSpec.Limits> inOrder = group.coveredResources().stream().map(limits::get).toList();
      if (flavors.put(name, new QueueSpec.FlavorQuota(name, inOrder)) != null) {
        throw item.fault(flavor, "name", Names.quote(name) + " is listed twice");
      }
    }
    return new QueueSpec.Group(
        List.copyOf(group.coveredResources()), List.copyOf(flavors.values()));
  }

  private static QueueSpec.Limits limits(Kueue.ResourceQuotas quota, Item item) {
    return new QueueSpec.Limits(
        limit(quota.name(), item.required(quota, "nominalQuota", quota.nominalQuota())),
        limit(quota.name(), quota.borrowingLimit()),
        limit(quota.name(), quota.lendingLimit()));
  }

  private static long limit(String resource, @Nullable Quantity quantity) {
    return quantity == null
        ? QueueSpec.UNLIMITED
        : amount(resource, Quantities.parse(quantity.getAmount()));
  }

  private static QueueSpec.Rules rules(Kueue.QuotaSpec spec, Item item) {
    Kueue.QueuePreemption preemption = spec.preemption();
    Kueue.BorrowWithinCohort borrow = preemption.borrowWithinCohort();
    Kueue.FlavorFungibility scan = spec.flavorFungibility();
    return new QueueSpec.Rules(
        Selectors.labels(spec.namespaceSelector(), item),
        isStopped(spec, spec.stopPolicy(), item),
        item.choice(
            spec, "queueingStrategy", spec.queueingStrategy(), "BestEffortFIFO", "StrictFIFO"),
        victims(
            word(
                preemption,
                "withinClusterQueue",
                preemption.withinClusterQueue(),
                item,
                "Never",
                "LowerPriority",
                "LowerOrNewerEqualPriority")),
        victims(
            word(
                preemption,
                "reclaimWithinCohort",
                preemption.reclaimWithinCohort(),
                item,
                "Never",
                "LowerPriority",
                "Any")),
        item.choice(borrow, "policy", borrow.policy(), "Never", "LowerPriority")
            ? Objects.requireNonNullElse(borrow.maxPriorityThreshold(), Integer.MAX_VALUE)
            : null,
        new QueueSpec.Fungibility(
            word(scan, "whenCanBorrow", scan.whenCanBorrow(), item, STOP, "Borrow", NEXT)
                .equals(NEXT),
            word(scan, "whenCanPreempt", scan.whenCanPreempt(), item, NEXT, "Preempt", STOP)
                .equals(NEXT),
            item.choice(
                scan,
                "preference",
                scan.preference(),
                "BorrowingOverPreemption",
                "PreemptionOverBorrowing")));
  }

  private static QueueSpec.Victims victims(String word) {
    return switch (word) {
      case "Never" -> QueueSpec.Victims.NEVER;
      case "LowerPriority" -> QueueSpec.Victims.LOWER_PRIORITY;
      case "Any" -> QueueSpec.Victims.ANY;
      default -> QueueSpec.Victims.LOWER_OR_NEWER_EQUAL_PRIORITY;
    };
  }

  /** One of the words, of which the first is the default. */
  private static String word(Object part, String field, String value, Item item, String... words) {
    return value.isEmpty() ? words[0] : item.oneOf(part, field, value, List.of(words));
  }
}
