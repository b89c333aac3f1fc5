package org.gpusweep.engine.advice.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.moves.Drain.End;
import org.gpusweep.engine.advice.moves.Drain.Fate;
import org.gpusweep.engine.core.Budgets;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.queue.Newcomers;
import org.gpusweep.engine.scheduler.Scheduler;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.Pod;

/** Plays a drain in one order, and leaves the cluster as it was. */
final class Rehearsal {
  private final LiveCluster cluster;
  private final BitSet drained;
  private final Budgets budgets;
  private final Set<String> failingJobs;
  private final List<Fate> fates = new ArrayList<>();

  Rehearsal(LiveCluster cluster, BitSet drained, List<Pod> pending, Set<String> failingJobs) {
    this.failingJobs = failingJobs;
    this.cluster = cluster;
    this.drained = drained;
    budgets = new Budgets(cluster, pending);
  }

  /** A budget that has stopped a pod lets it go once an earlier one is running again. */
  List<Fate> play(List<Placement> leaving, List<Pod> starting) {
    try (Trial trial = new Trial(cluster)) {
      List<Placement> left = new ArrayList<>(leaving);
      List<Placement> homeless = new ArrayList<>();
      for (int before = -1; before != fates.size(); ) {
        before = fates.size();
        left = evict(left, homeless, trial);
        List<Placement> evicted = List.copyOf(homeless);
        homeless.clear();
        whileCordoned(
            () -> evicted.stream().filter(each -> !move(each, trial)).forEach(homeless::add));
      }
      left.forEach(each -> note(each, End.BLOCKED, whyBlocked(each.pod())));
      whileCordoned(
          () -> {
            homeless.forEach(each -> note(each, End.UNPLACED, whyUnplaced(remade(each))));
            List<Placement> placed = Newcomers.place(starting, cluster, cluster::place);
            Set<String> started =
                placed.stream().map(each -> each.pod().fullName()).collect(Collectors.toSet());
            starting.stream()
                .filter(pod -> !started.contains(pod.fullName()))
                .forEach(pod -> fates.add(new Fate(pod, "", End.UNPLACED, whyUnplaced(pod))));
            placed.forEach(cluster::release);
          });
    }
    fates.sort(Comparator.comparing(Fate::pod, Pod.BY_NAME));
    return fates;
  }

  /** Evicts all that the budgets allow, and gives the others. */
  private List<Placement> evict(List<Placement> pods, List<Placement> homeless, Trial trial) {
    List<Placement> refused = new ArrayList<>();
    for (Placement each : pods) {
      if (!budgets.allowEvicting(each.pod())) {
        refused.add(each);
        continue;
      }
      budgets.evicted(each.pod());
      trial.lift(each);
      if (failingJobs.contains(Drain.jobKey(each.pod()))) {
        note(
            each,
            End.LOST,
            "%s would fail, as its backoffLimit allows only %d more failed pod(s), and an evicted one counts"
                .formatted(
                    each.pod().spec().controller(), each.pod().spec().disruption().retries()));
      } else if (each.pod().spec().disruption().remade()) {
        homeless.add(each);
      } else {
        note(
            each,
            End.LOST,
            each.pod().spec().controller().isEmpty()
                ? "it has no controller, so kubectl drain refuses it without --force"
                : each.pod().spec().controller() + " would not make it again");
      }
    }
    return refused;
  }

  private boolean move(Placement from, Trial trial) {
    Placement to = trial.place(remade(from));
    if (to != null) {
      budgets.replaced(from.pod());
      note(from, End.MOVED, cluster.nodeOf(to));
    }
    return to != null;
  }

  private void whileCordoned(Runnable work) {
    try (Trial cordon = new Trial(cluster)) {
      drained.stream().forEach(cordon::avoid);
      work.run();
    }
  }

  private String whyUnplaced(Pod pod) {
    return cluster.scheduler().fitsAnywhere(pod)
        ? "its gang no longer fits as a whole"
        : cluster.whyUnplaced(pod).replace(Scheduler.HIDDEN, "node(s) were drained");
  }

  private String whyBlocked(Pod pod) {
    List<String> names =
        budgets.covering(pod).stream().map(DisruptionBudget::name).sorted().toList();
    return names.size() > 1
        ? "the eviction API refuses a pod that has several disruption budgets: "
            + String.join(", ", names)
        : "the disruption budget "
            + pod.namespace()
            + "/"
            + names.get(0)
            + " allows no further eviction";
  }

  private static Pod remade(Placement place) {
    return Mover.remade(place.task().pod());
  }

  private void note(Placement from, End end, String detail) {
    fates.add(new Fate(from.pod(), cluster.nodeOf(from), end, detail));
  }
}
