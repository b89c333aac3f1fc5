package org.gpusweep.engine.features.preemption;

import java.util.ArrayList;
import java.util.List;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Remedy;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.core.Trial;
import org.gpusweep.engine.scheduler.DryRun;
import org.gpusweep.model.Gang;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Preempts as kube-scheduler does. A gang does so only if its whole quorum then has room. */
public final class Preemptor implements Remedy {
  private final Run run;
  private final LiveCluster cluster;
  private final int lowestPriority;
  private final Nominations nominations;
  private final VictimSearch search;

  /** For a run whose inputs have these pods, which the disruption budgets are reckoned from. */
  public Preemptor(Run run, List<Pod> bound, List<Pod> waiting) {
    this.run = run;
    lowestPriority = run.priorities().lowest();
    cluster = run.cluster();
    nominations = new Nominations(cluster);
    Allowances allowances = new Allowances(cluster.context().objects().budgets(), bound, waiting);
    search = new VictimSearch(cluster, allowances, nominations);
  }

  /** Has the run's queues use it, and every placement keep to its nominations. */
  public void install() {
    run.remedyWith(this);
    cluster.chooseWith(nominations::select);
    run.listen(
        new Listener() {
          @Override
          public void bound(Task task) {
            int node = nominations.remove(task.pod());
            if (node >= 0 && (node != task.placement().node() || task.job().gang() != null)) {
              run.queue().freed(node);
            }
          }

          @Override
          public void unplaced(Task task, String reason) {
            forget(task.pod());
          }
        });
  }

  /**
   * On which nodes a pod that fits nowhere, or a gang's quorum, would preempt whom. It changes
   * nothing.
   *
   * @param pods one by itself, or a gang's waiting members in the order in which they are tried
   * @return one entry for each pod that then has room; none if no eviction helps, or none is needed
   */
  public List<Victims> victimsOf(List<Pod> pods, int quorum) {
    return victimsOf(pods, quorum, quorum);
  }

  /** The same for pods that each take what room they can, one after the other. */
  public List<Victims> victimsOfEach(List<Pod> pods) {
    return victimsOf(pods, 1, pods.size());
  }

  private List<Victims> victimsOf(List<Pod> pods, int quorum, int most) {
    if (pods.stream().noneMatch(this::mayHelp)) {
      return List.of();
    }
    if (pods.size() == 1) {
      Victims victims = victimsOf(pods.get(0));
      return victims == null || quorum > 1 ? List.of() : List.of(victims);
    }
    List<Victims> found = new ArrayList<>();
    try (Trial trial = new Trial(cluster)) {
      for (int i = 0;
          i < pods.size() && found.size() < most && found.size() + pods.size() - i >= quorum;
          i++) {
        Pod pod = pods.get(i);
        Placement free = trial.place(pod);
        Victims victims =
            free == null ? victimsOf(pod) : new Victims(pod, free.node(), List.of(), 0);
        if (victims != null) {
          found.add(victims);
        }
        if (victims != null && free == null) {
          victims.pods().forEach(trial::lift);
          trial.bind(pod, victims.node());
        }
      }
    }
    return found.size() < quorum || found.stream().allMatch(each -> each.pods().isEmpty())
        ? List.of()
        : found;
  }

  @Override
  public boolean mayHelp(Pod pod) {
    return pod.spec().priority() > lowestPriority
        && pod.spec().disruption().preempts()
        && !pod.pin().unscheduled();
  }

  @Override
  public void expect(Pod pod) {
    int node =
        pod.pin().nominated().isEmpty() ? -1 : cluster.scheduler().rankOf(pod.pin().nominated());
    if (node >= 0 && !isNominated(pod)) {
      String gang = pod.spec().gang().name();
      nominations.add(pod, node, gang.isEmpty() ? new Object() : gang);
    }
  }

  @Override
  public void forget(Pod pod) {
    int node = nominations.remove(pod);
    if (node >= 0) {
      run.queue().freed(node);
    }
  }

  @Override
  public @Nullable Runnable plan(List<Pod> pods, int quorum) {
    if (pods.stream().anyMatch(this::awaitsVictims)) {
      return null;
    }
    List<Victims> found = victimsOf(pods, quorum);
    pods.forEach(this::forget);
    if (found.isEmpty()) {
      return null;
    }
    Object group = new Object();
    for (Victims each : found) {
      int priority = each.preemptor().spec().priority();
      for (Pod other : List.copyOf(nominations.on(each.node()))) {
        if (other.spec().priority() < priority && !each.pods().isEmpty()) {
          nominations.remove(other);
        }
      }
    }
    found.forEach(each -> nominations.add(each.preemptor(), each.node(), group));
    return () -> {
      for (Victims each : found) {
        each.pods().forEach(victim -> run.preempt(victim.task(), each.preemptor().fullName()));
        run.queue().freed(each.node());
      }
    };
  }

  @Override
  public boolean wouldHelp(List<Pod> pods, int quorum) {
    return !victimsOf(pods, quorum).isEmpty();
  }

  @Override
  public boolean isNominated(Pod pod) {
    return nominations.nodeOf(pod) >= 0;
  }

  @Override
  public boolean awaitsVictims(Pod pod) {
    int node = nominations.nodeOf(pod);
    return node >= 0
        && terminatingBelow(pod, node).stream().anyMatch(each -> each.task().isExiting());
  }

  @Override
  public int[] prioritiesOn(int node) {
    return search.on(node).priorities();
  }

  @Override
  public NodeState cleared(int node, int priority) {
    Occupants occupants = search.on(node);
    return occupants.keeping(occupants.safeFrom(priority));
  }

  @Override
  public String whyNot(Pod pod) {
    return pod.spec().disruption().preempts()
        ? search.whyNot(pod)
        : " preemption: not eligible due to preemptionPolicy=Never.";
  }

  private @Nullable Victims victimsOf(Pod pod) {
    if (!mayHelp(pod)) {
      return null;
    }
    Victims victims = chosenAlready(pod);
    victims = victims == null ? search.choose(pod) : victims;
    // To stop a member of its own gang would stop the pod as well.
    Gang gang = pod.spec().gang();
    return victims != null
            && !gang.name().isEmpty()
            && victims.pods().stream()
                .anyMatch(each -> each.pod().spec().gang().name().equals(gang.name()))
        ? null
        : victims;
  }

  /** A dump may be taken while a nominee waits for the victims that the real scheduler chose. */
  private @Nullable Victims chosenAlready(Pod pod) {
    int node =
        pod.pin().nominated().isEmpty() ? -1 : cluster.scheduler().rankOf(pod.pin().nominated());
    if (node < 0) {
      return null;
    }
    List<Placement> victims = terminatingBelow(pod, node);
    try (Trial trial = new Trial(cluster)) {
      victims.forEach(trial::lift);
      boolean helps =
          !victims.isEmpty()
              && cluster.scheduler().fits(pod, node)
              && new DryRun(cluster.scheduler(), pod)
                  .fits(node, cluster.state(node), nominations.before(pod, node));
      return helps ? new Victims(pod, node, victims, 0) : null;
    }
  }

  private List<Placement> terminatingBelow(Pod pod, int node) {
    List<Placement> found = cluster.placementsOn(node);
    found.removeIf(
        each ->
            !each.pod().spec().rules().terminating()
                || each.pod().spec().priority() >= pod.spec().priority());
    return found;
  }
}
