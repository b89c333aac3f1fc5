package org.gpusweep.engine.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.gpusweep.engine.core.Filling;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Placement;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.kueue.QuotaCheck;
import org.gpusweep.engine.features.preemption.Preemptor;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.model.Cluster;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Priorities;
import org.gpusweep.model.Workload;

/**
 * A cluster as it is. Nothing is scheduled.
 *
 * @param nodes those with GPUs, by name
 */
public record Status(List<NodeUse> nodes, List<PendingJob> pending, List<String> warnings) {
  /**
   * One node.
   *
   * @param pods those that are bound to it
   */
  public record NodeUse(Node node, NodeState state, GpuAccount account, List<Placement> pods) {
    /** The physical GPUs that one of its pods holds. */
    public double gpusOf(Placement pod) {
      return state.gpusHeld(pod.pod().shape(), pod.devices());
    }
  }

  /** For a cluster and the pods that wait for it. */
  public static Status of(Cluster cluster, Workload waiting) {
    List<Pod> pods = new ArrayList<>(cluster.residents());
    pods.addAll(waiting.pods());
    waiting.unmade().forEach(unmade -> pods.add(unmade.first()));
    List<Pod> originals = pods.stream().filter(Pod::isMovable).sorted(Pod.BY_NAME).toList();
    // The policy only orders the trial of a gang, and packing gives it the best chance.
    List<Pod> others = pods.subList(cluster.residents().size(), pods.size());
    Run run = AsItIs.seat(cluster, others, originals, Policy.of("best-fit"), Registry.builtIn());
    LiveCluster live = run.cluster();
    Filling filling = new Filling(live, originals);
    List<NodeUse> nodes = new ArrayList<>();
    for (int rank = 0; rank < cluster.nodes().size(); rank++) {
      if (live.state(rank).gpuCount() > 0) {
        List<Placement> bound = live.placementsOn(rank);
        bound.sort(Comparator.comparing(Placement::pod, Pod.BY_NAME));
        nodes.add(
            new NodeUse(cluster.nodes().get(rank), live.state(rank), filling.of(rank), bound));
      }
    }
    if (nodes.isEmpty()) {
      run.warn("no node offers a resource that is known to be a GPU");
    } else if (!filling.hasPods()) {
      run.warn(
          "no pod asks for a GPU, so none can show that one is usable, and idle GPUs count as excluded");
    }
    QuotaCheck quotas = QuotaCheck.of(run, waiting.pods());
    run.expect(Priorities.of(pods));
    Preemptor preemptor = new Preemptor(run, cluster.residents(), waiting.pods());
    return new Status(
        nodes, PendingJob.of(waiting, live, quotas, preemptor), run.result().warnings());
  }

  public static GpuAccount total(List<NodeUse> nodes) {
    return nodes.stream().map(NodeUse::account).reduce(GpuAccount.ZERO, GpuAccount::plus);
  }
}
