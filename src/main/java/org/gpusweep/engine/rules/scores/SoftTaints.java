package org.gpusweep.engine.rules.scores;

import java.util.BitSet;
import java.util.List;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.model.Node;
import org.gpusweep.model.Taint;
import org.gpusweep.model.Toleration;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/** Counts the {@code PreferNoSchedule} taints that the pod does not tolerate; the most gets 0. */
final class SoftTaints extends BuiltIn {
  private static final Taint UNNEEDED =
      new Taint("DeletionCandidateOfClusterAutoscaler", "", Taint.Effect.PREFER_NO_SCHEDULE);

  SoftTaints() {
    super(
        "taint-toleration",
        "The node with the fewest PreferNoSchedule taints that the pod does not tolerate.",
        KubePolicies.source("TaintToleration"));
  }

  @Override
  public Plugin create(Options options, PluginContext context) {
    List<Node> nodes = context.nodes();
    if (!context.presence().isElastic()
        && nodes.stream().allMatch(node -> untolerated(List.of(), node) == 0)) {
      return (ClusterScorePlugin) (pod, candidates) -> {};
    }
    Memo<List<Toleration>, NodeValues> counts = NodeValues.memo(nodes, SoftTaints::untolerated);
    return (ClusterScorePlugin)
        (pod, candidates) -> {
          List<Toleration> tolerations = pod.spec().rules().tolerations();
          BitSet unneeded =
              UNNEEDED.toleratedBy(tolerations) ? new BitSet(0) : context.presence().unneeded();
          counts.get(tolerations).awardShareOfMost(true, unneeded, candidates);
        };
  }

  private static int untolerated(List<Toleration> tolerations, Node node) {
    int count = 0;
    for (Taint taint : node.traits().taints()) {
      if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE && !taint.toleratedBy(tolerations)) {
        count++;
      }
    }
    return count;
  }
}
