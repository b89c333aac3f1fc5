package org.gpusweep.filters;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.gpusweep.fragmentation.TypicalPodSettings;
import org.gpusweep.kube.Manifests;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Pod;
import org.gpusweep.policies.Policy;
import org.gpusweep.policies.Registry;
import org.gpusweep.replay.GoRandom;
import org.gpusweep.replay.LiveCluster;
import org.gpusweep.replay.Observer;
import org.gpusweep.replay.Replay;
import org.gpusweep.replay.Residents;
import org.gpusweep.replay.SchedulerFactory;
import org.gpusweep.scheduler.Engine;

/** Builds a cluster that holds its residents, for tests that place pods one by one. */
public final class Seated {
  private Seated() {}

  /** The nodes are ranked by name. */
  public static LiveCluster of(Manifests manifests, Policy policy) {
    Cluster cluster = manifests.cluster();
    List<Pod> pods = new ArrayList<>(cluster.residents());
    pods.addAll(manifests.unbound().pods());
    SchedulerFactory factory =
        new SchedulerFactory(
            Registry.builtIn(),
            Engine.CACHED,
            policy,
            TypicalPodSettings.DEFAULT,
            cluster.nodes(),
            cluster.objects(),
            pods,
            new Random(1));
    LiveCluster live = new LiveCluster(factory, pods);
    Residents.seat(cluster.residents(), new Replay(live, new GoRandom(1), Observer.NONE, false));
    return live;
  }
}
