package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.UnmadePods;

/** What a plan's reader must know of the demand that it was made for. */
public final class PlanNotes {
  private PlanNotes() {}

  /** Work that waits for a quota, and would go on waiting with any nodes. */
  public static List<String> ofQuotas(Settings settings) {
    List<String> notes = new ArrayList<>();
    List<Pod> queued =
        settings.workload().pods().stream()
            .filter(pod -> !pod.spec().rules().control().queue().isEmpty())
            .toList();
    if (!queued.isEmpty()) {
      notes.add(
          describe(queued)
              + " wait for quota in a Kueue queue. They count as demand, but buying cannot lift a quota");
    }
    List<UnmadePods> stopped =
        settings.workload().unmade().stream().filter(pods -> !pods.quota().isEmpty()).toList();
    if (!stopped.isEmpty()) {
      notes.add(
          describe(stopped.stream().map(UnmadePods::first).toList())
              + " are not created, because of "
              + stopped.get(0).quota()
              + ". Buying cannot lift a quota, and they do not count as demand");
    }
    return notes;
  }

  private static String describe(List<Pod> pods) {
    return pods.size()
        + " pod(s) with "
        + Resource.GPU.words(Inflation.demandOf(pods))
        + ", such as "
        + pods.get(0).fullName()
        + ",";
  }

  /** Inflation is a multiple of capacity, and so may be less than today's demand. */
  public static Optional<String> ofInflation(Settings settings) {
    Double inflation = settings.find(ScenarioKeys.INFLATION);
    if (inflation == null || ScenarioKeys.CLOCK.isMet(settings)) {
      return Optional.empty();
    }
    Population pods = Population.of(settings);
    Cluster cluster = settings.cluster();
    long demand =
        Inflation.demandOf(pods.workload()) + pods.fixedMilli(cluster.objects(), cluster.nodes());
    long target = (long) (inflation * cluster.capacityMilli());
    return demand <= target || pods.workload().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "inflation "
                + Scalars.plain(inflation)
                + " is "
                + Resource.GPU.words(target)
                + ", and today's demand is "
                + Resource.GPU.words(demand)
                + ", so pods were dropped; --growth adds to today's demand");
  }
}
