package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.InputException;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.QueueSpec;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/** Kueue's settings, and its objects as those leave them. */
public final class QuotaKeys {
  /** What stands before the scheduler. */
  public enum Admission {
    KUEUE,
    NONE
  }

  static final Need HAS_QUEUES =
      new Need("Kueue's ClusterQueues in the input", settings -> settings.kueue().hasQueues());

  public static final Key<Admission> ADMISSION =
      Key.of(
              "admission",
              Type.word(Admission.class),
              Admission.KUEUE,
              "kueue applies the input's ClusterQueues; none sends every job straight to the scheduler.")
          .needs(HAS_QUEUES);

  /** Inflation without a clock asks how much the nodes can hold, whoever owns it. */
  static final Need APPLIES =
      HAS_QUEUES.and(
          new Need(
              "admission: kueue, and either a queued replay or no inflation",
              settings ->
                  settings.get(ADMISSION) == Admission.KUEUE
                      && (ScenarioKeys.CLOCK.isMet(settings)
                          || settings.find(ScenarioKeys.INFLATION) == null)));

  static final Key<Double> QUOTA =
      Key.optional(
              "quota.QUEUE.FLAVOR",
              Type.number(0, 1e9),
              "A ClusterQueue's nominal GPU quota of one flavor, in place of the input's.")
          .needs(APPLIES);

  static final Key<Boolean> FAIR =
      Key.optional(
              "fair_sharing",
              Type.flag(),
              "Turns Kueue's fair sharing on or off, whatever its Configuration says.")
          .needs(APPLIES);

  private QuotaKeys() {}

  /** None without fair sharing. */
  static List<KueueObjects.Strategy> strategies(
      @Nullable Boolean fair, KueueObjects kueue, Consumer<String> warn) {
    KueueObjects.Controller controller = kueue.controller();
    if (fair == null
        && controller == null
        && kueue.queues().values().stream()
            .anyMatch(queue -> !queue.parent().isEmpty() && queue.weight() != 1)) {
      warn.accept(
          "Kueue: queues have weights, but the input has no Configuration, so fair sharing is off; fair_sharing: true turns it on");
    }
    List<KueueObjects.Strategy> given = controller == null ? List.of() : controller.strategies();
    return fair == null || fair != given.isEmpty()
        ? given
        : fair ? List.of(KueueObjects.Strategy.values()) : List.of();
  }

  /** Throws an {@link InputException} for a quota that the input does not have. */
  static ClusterObjects objects(Settings settings) {
    ClusterObjects all = settings.cluster().objects().plus(settings.workload().objects());
    KueueObjects kueue = all.kueue();
    Map<String, Double> quotas = settings.values().members(QUOTA);
    if (quotas.isEmpty()) {
      return all;
    }
    Coverage coverage = new Coverage(kueue, NodeGroups.everyKind(settings), warning -> {});
    Set<String> known = new TreeSet<>();
    Map<String, QueueSpec> queues = new TreeMap<>();
    for (QueueSpec queue : kueue.queues().values()) {
      List<QueueSpec.Group> groups = new ArrayList<>();
      for (QueueSpec.Group group : queue.groups()) {
        List<String> gpus = group.resources().stream().filter(coverage::isGpu).toList();
        List<QueueSpec.FlavorQuota> flavors = new ArrayList<>();
        for (QueueSpec.FlavorQuota flavor : group.flavors()) {
          String name = "quota." + queue.name() + "." + flavor.flavor();
          Double quota = gpus.isEmpty() ? null : quotas.get(name);
          if (quota != null && gpus.size() > 1) {
            throw new InputException(
                name + ": the flavor has several kinds of GPU: " + String.join(", ", gpus));
          }
          flavors.add(
              quota == null
                  ? flavor
                  : withNominal(flavor, group.resources().indexOf(gpus.get(0)), quota));
          if (!gpus.isEmpty()) {
            known.add(name);
          }
        }
        groups.add(new QueueSpec.Group(group.resources(), flavors));
      }
      queues.put(
          queue.name(),
          new QueueSpec(queue.name(), queue.parent(), queue.weight(), groups, queue.rules()));
    }
    for (String name : quotas.keySet()) {
      if (!known.contains(name)) {
        throw new InputException(
            known.isEmpty()
                ? name + ": the input has no ClusterQueue with a quota of GPUs"
                : Suggestions.unknown("GPU quota", name, known));
      }
    }
    return new ClusterObjects(
        all.namespaces(),
        all.storage(),
        all.services(),
        all.daemonSets(),
        all.budgets(),
        new KueueObjects(
            queues,
            kueue.cohorts(),
            kueue.localQueues(),
            kueue.flavors(),
            kueue.topologies(),
            kueue.held(),
            kueue.controller()));
  }

  private static QueueSpec.FlavorQuota withNominal(
      QueueSpec.FlavorQuota flavor, int resource, double gpus) {
    List<QueueSpec.Limits> limits = new ArrayList<>(flavor.limits());
    QueueSpec.Limits old = limits.get(resource);
    limits.set(
        resource,
        new QueueSpec.Limits(
            Math.round(gpus * PodShape.WHOLE_GPU), old.borrowing(), old.lending()));
    return new QueueSpec.FlavorQuota(flavor.flavor(), limits);
  }
}
