package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.gpusweep.engine.core.Draws;
import org.gpusweep.engine.core.GoRandom;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.SchedulerFactory;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scenario.Residents;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;

/** Seats a cluster's bound pods, for questions about it as it is. */
public final class AsItIs {
  private AsItIs() {}

  /**
   * A run in which nothing has arrived. Its nodes are ranked by name.
   *
   * @param others the pods that will be tried on it
   * @param demand the pods that stand for the demand to come
   */
  public static Run seat(
      Cluster cluster, List<Pod> others, List<Pod> demand, Policy policy, Registry registry) {
    List<Pod> pods = new ArrayList<>(cluster.residents());
    pods.addAll(others);
    SchedulerFactory factory =
        new SchedulerFactory(
            registry,
            Engine.CACHED,
            policy,
            null,
            TypicalPodSettings.DEFAULT,
            cluster.nodes(),
            cluster.objects(),
            pods,
            new Random(0));
    Run run =
        new Run(
            new LiveCluster(factory, demand), new GoRandom(0), new Draws(0), new Result(Set.of()));
    cluster.warnings().forEach(run::warn);
    Residents.seat(cluster.residents(), run);
    return run;
  }

  /**
   * The cluster once the pods that are being deleted have gone, with a warning if there are any.
   */
  public static Cluster settled(Cluster cluster) {
    List<Pod> staying =
        cluster.residents().stream().filter(pod -> !pod.spec().rules().terminating()).toList();
    List<String> warnings = new ArrayList<>(cluster.warnings());
    int leaving = cluster.residents().size() - staying.size();
    if (leaving > 0) {
      warnings.add(leaving + " pod(s) are being deleted, and their room counts as free");
    }
    return new Cluster(cluster.nodes(), staying, cluster.objects(), warnings);
  }

  /** The name of a pod's job: that of its controller or its gang, or else its own. */
  public static String jobOf(Pod pod) {
    String gang = pod.spec().gang().name();
    if (!pod.spec().controller().isEmpty()) {
      return pod.spec().controllerName();
    }
    return gang.isEmpty() ? pod.name() : gang.replaceFirst("^[^/]*/", "").replaceFirst("/.*", "");
  }
}
