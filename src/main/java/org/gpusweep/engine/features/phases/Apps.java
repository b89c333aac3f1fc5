package org.gpusweep.engine.features.phases;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.queue.Caveats;
import org.gpusweep.engine.rules.filters.DaemonPods;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.DaemonTemplate;
import org.gpusweep.model.Node;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;

/** Deploys apps. */
final class Apps {
  private static final Comparator<Pod> PARTICULAR_FIRST =
      Comparator.comparing((Pod pod) -> pod.spec().rules().tolerations().isEmpty())
          .thenComparing(pod -> !pod.spec().rules().hasNodeSelector());

  private Apps() {}

  static void deploy(Input<App> app, Settings settings, Ledger ledger) {
    Run run = ledger.run;
    LiveCluster cluster = run.cluster();
    List<Pod> wanted =
        podsOf(
            app.contentsOn(settings.location()),
            settings.get(PhaseKeys.APPS_ORDER),
            cluster.nodes());
    List<Pod> pods =
        Repeats.without(wanted, settings.workload(), cluster.context().objects(), cluster.nodes());
    if (pods.size() < wanted.size()) {
      run.warn(
          "app %s: the first pass already had %s of its controllers' pods, so they count once"
              .formatted(app.name(), wanted.size() - pods.size()));
    }
    List<Pod> unplaced =
        ledger.schedule(Phases.APPS, app.name(), pods).stream()
            .filter(task -> !task.isPlaced())
            .map(Task::pod)
            .toList();

    Caveats.warnOfPreemption(() -> unplaced, cluster.placements(), run);
  }

  /** Pods that belong to a node go first, as they do in the first pass. */
  private static List<Pod> podsOf(App app, App.Order order, List<Node> nodes) {
    List<Pod> pods = new ArrayList<>(app.workload().asListed());
    if (order == App.Order.GREEDY) {
      pods.sort(bySize(nodes).reversed());
    }
    pods.sort(PARTICULAR_FIRST);
    pods.addAll(DaemonPods.missing(app.workload().objects(), nodes));
    pods.sort(Comparator.comparing(Pod::isOrdinary));
    return pods;
  }

  /**
   * The workload as the rest of the run should know it. Its DaemonSets must not start with the
   * first pass, yet the filters have to be ready for their pods; so each leaves one pod behind.
   */
  static Workload withDaemonSetsDormant(Workload workload) {
    ClusterObjects all = workload.objects();
    if (all.daemonSets().isEmpty()) {
      return workload;
    }
    List<Pod> pods = new ArrayList<>(workload.asListed());
    for (DaemonTemplate set : all.daemonSets()) {
      pods.add(new Pod(set.name(), set.shape(), set.spec(), PodTimes.NONE, Pin.NONE));
    }
    ClusterObjects others =
        new ClusterObjects(
            all.namespaces(), all.storage(), all.services(), List.of(), all.budgets());
    return new Workload(pods, others, workload.warnings());
  }

  private static Comparator<Pod> bySize(List<Node> nodes) {
    double cpu = Math.max(1, nodes.stream().mapToDouble(node -> node.type().cpuMilli()).sum());
    double memory =
        Math.max(1, nodes.stream().mapToDouble(node -> node.type().memoryBytes()).sum());
    return Comparator.comparingDouble(
        pod -> Math.max(pod.shape().cpuMilli() / cpu, pod.shape().memoryBytes() / memory));
  }
}
