package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gpusweep.engine.features.kueue.QuotaCheck;
import org.gpusweep.engine.features.kueue.QuotaKeys;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Growth;
import org.gpusweep.engine.scenario.Inflation;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.engine.spec.Policy;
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
    List<Pod> queued = waitingForQuota(settings);
    if (!queued.isEmpty()) {
      notes.add(
          describe(queued)
              + " wait for quota in a Kueue queue. They count as demand, but buying cannot lift a quota");
    }
    if (settings.kueue().hasQueues()
        && settings.get(QuotaKeys.ADMISSION) == QuotaKeys.Admission.KUEUE) {
      if (ScenarioKeys.CLOCK.isMet(settings)) {
        notes.add(
            "Kueue's quotas apply to these waits, and do not grow with the nodes; --admission none plans as if they did");
      } else if (settings.get(Growth.KEY) > 0) {
        notes.add("Kueue's quotas must grow too, or the new nodes stay idle");
      }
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

  /** Kueue is about to admit a queued job that has its quota, so that one waits for nodes alone. */
  private static List<Pod> waitingForQuota(Settings settings) {
    Map<String, List<Pod>> jobs =
        settings.workload().pods().stream()
            .filter(pod -> !pod.spec().rules().control().queue().isEmpty())
            .collect(
                Collectors.groupingBy(
                    pod -> pod.namespace() + "/" + AsItIs.jobOf(pod),
                    TreeMap::new,
                    Collectors.toList()));
    List<Pod> pending = settings.workload().pods();
    QuotaCheck quotas =
        jobs.isEmpty()
            ? null
            : QuotaCheck.of(
                AsItIs.seat(
                    settings.cluster(),
                    pending,
                    List.of(),
                    Policy.of("best-fit"),
                    Registry.builtIn()),
                pending);
    return jobs.values().stream()
        .filter(
            pods -> {
              QuotaCheck.Verdict verdict = quotas == null ? null : quotas.judge(pods);
              return verdict == null || !verdict.lacksOnlyRoom();
            })
        .flatMap(List::stream)
        .toList();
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
