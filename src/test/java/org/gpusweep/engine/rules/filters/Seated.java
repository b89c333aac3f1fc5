package org.gpusweep.engine.rules.filters;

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
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Priorities;

/** Builds a cluster that holds its residents, for tests that place pods one by one. */
public final class Seated {
  private Seated() {}

  /** The nodes are ranked by name. */
  public static LiveCluster of(Manifests manifests, Policy policy) {
    return run(manifests, policy).cluster();
  }

  static Run run(Manifests manifests, Policy policy) {
    Cluster cluster = manifests.cluster();
    List<Pod> pods = new ArrayList<>(cluster.residents());
    pods.addAll(manifests.unbound().pods());
    SchedulerFactory factory =
        new SchedulerFactory(
            Registry.builtIn(),
            Engine.CACHED,
            policy,
            null,
            TypicalPodSettings.DEFAULT,
            cluster.nodes(),
            cluster.objects(),
            pods,
            new Random(1));
    LiveCluster live = new LiveCluster(factory, pods);
    Run run = new Run(live, new GoRandom(1), new Draws(1), new Result(Set.of()));
    run.expect(Priorities.of(pods));
    Residents.seat(cluster.residents(), run);
    return run;
  }
}
