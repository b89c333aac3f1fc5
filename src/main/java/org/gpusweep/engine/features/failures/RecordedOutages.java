package org.gpusweep.engine.features.failures;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.gpusweep.engine.core.Run;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Outages;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Suggestions;

/** Replays the outages of a file. */
final class RecordedOutages {
  /** A list this long is a record of some period, and not a few outages that someone made up. */
  private static final int MANY = 20;

  private final Run run;
  private final DownNodes nodes;
  private final List<Outages.Outage> byTime = new ArrayList<>();
  private final long originMs;
  private int taken;

  private RecordedOutages(Outages recorded, long workloadOriginMs, Run run, DownNodes nodes) {
    this.run = run;
    this.nodes = nodes;
    long firstMs = recorded.all().stream().mapToLong(Outages.Outage::downMs).min().orElse(0);
    if (PodTimes.isDate(firstMs) == PodTimes.isDate(workloadOriginMs)) {
      originMs = workloadOriginMs == PodTimes.UNKNOWN ? 0 : workloadOriginMs;
    } else if (PodTimes.isDate(firstMs)) {
      originMs = firstMs;
      run.warn(
          "failures.trace has dates and the arrivals have none, so the run starts with the first outage");
    } else {
      originMs = 0;
    }
    SortedSet<String> unknown = new TreeSet<>();
    for (Outages.Outage outage : recorded.all()) {
      if (rankOf(outage) < 0) {
        unknown.add(outage.node());
      } else if (outage.downMs() >= originMs || outage.upMs() > originMs) {
        byTime.add(outage);
      }
    }
    byTime.sort(Comparator.comparingLong(Outages.Outage::downMs));
    if (!unknown.isEmpty()) {
      run.warn(
          "failures.trace: the outages of %s node(s) that the cluster lacks are left out; the first is %s"
              .formatted(unknown.size(), Names.quote(unknown.first())));
    }
  }

  static void check(Outages recorded, Cluster cluster) {
    Set<String> names = new TreeSet<>();
    cluster.nodes().forEach(node -> names.add(node.name()));
    if (recorded.all().stream().noneMatch(outage -> names.contains(outage.node()))) {
      throw new InputException(
          "failures.trace: it names no node of the cluster: "
              + Suggestions.unknown("node", recorded.all().get(0).node(), names));
    }
  }

  /** The origin is the time on the workload's clock at which the run starts, if it has one. */
  static void start(Outages recorded, long workloadOriginMs, Run run, DownNodes nodes) {
    recorded.warnings().forEach(run::warn);
    RecordedOutages outages = new RecordedOutages(recorded, workloadOriginMs, run, nodes);
    outages.scheduleNext();
    long lastMs =
        recorded.all().stream()
                .mapToLong(
                    outage -> outage.upMs() == Outages.FOR_GOOD ? outage.downMs() : outage.upMs())
                .max()
                .orElse(0)
            - outages.originMs;
    run.afterFirstPass(
        () -> {
          if (outages.taken == 0) {
            run.warn(
                "failures.trace: no outage falls within the run; are its times on the workload's clock?");
          } else if (outages.taken >= MANY && run.clock().nowMs() > 2 * lastMs) {
            run.warn(
                "failures.trace: it ends in the first half of the run, and no node fails after that");
          }
        });
  }

  private void scheduleNext() {
    if (taken < byTime.size()) {
      Outages.Outage next = byTime.get(taken);
      long downMs = Math.max(0, next.downMs() - originMs);
      long forMs =
          next.upMs() == Outages.FOR_GOOD ? Outages.FOR_GOOD : next.upMs() - originMs - downMs;
      run.clock()
          .inBackground(
              downMs - run.clock().nowMs(),
              () -> {
                taken++;
                nodes.fail(rankOf(next), forMs, () -> {});
                scheduleNext();
              });
    }
  }

  private int rankOf(Outages.Outage outage) {
    int rank = run.cluster().scheduler().rankOf(outage.node());
    return rank < run.cluster().presence().own() ? rank : -1;
  }
}
