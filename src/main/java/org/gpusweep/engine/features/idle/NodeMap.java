package org.gpusweep.engine.features.idle;

import static org.gpusweep.engine.spec.Column.number;
import static org.gpusweep.engine.spec.Column.text;
import static org.gpusweep.engine.spec.Column.whole;
import static org.gpusweep.engine.spec.Column.wholes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Filling;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.LiveCluster;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** The {@code nodes} table: what is free on each node, and how much of that no pod can use. */
public final class NodeMap implements Feature {
  /** By rank, after the last phase. */
  public static final Table<FinalNode> TABLE =
      Table.<FinalNode>of(
              "nodes",
              List.of(
                  text("node", row -> row.node().name()),
                  text("model", row -> row.node().type().gpuModel()),
                  whole("num_gpu", row -> row.node().type().gpuCount()),
                  whole("pods", row -> row.state().pods()),
                  whole("cpu_free_milli", row -> row.state().freeCpuMilli()),
                  whole("memory_free_bytes", row -> row.state().freeMemoryBytes()),
                  whole("gpus_free", row -> row.state().freeGpus()),
                  whole("idle_milli", row -> row.state().idleMilli()),
                  wholes("gpu_free_milli", row -> freeByDevice(row.state())),
                  whole("unusable_milli", row -> row.account().unusableMilli()),
                  text(
                      "unusable_cause",
                      row -> row.account().cause().map(IdleCause::key).orElse("")),
                  number("peak_s", FinalNode::peakS),
                  wholes(
                      "peak_gpu_free_milli",
                      row -> row.peak() == null ? null : freeByDevice(row.peak()))))
          .onlyIfKept();

  /**
   * A node and what is free on it.
   *
   * @param peak the same when the cluster was fullest; null without a clock
   * @param account at that peak, or else at the end
   */
  public record FinalNode(
      Node node, NodeState state, @Nullable NodeState peak, double peakS, GpuAccount account) {}

  public static List<Long> freeByDevice(NodeState state) {
    return IntStream.range(0, state.gpuCount())
        .mapToObj(device -> (long) state.freeMilli(device))
        .toList();
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(TABLE);
  }

  @Override
  public void install(Settings settings, Run run) {
    if (run.result().keeps(TABLE) && ScenarioKeys.CLOCK.isMet(settings)) {
      Peak peak = new Peak(run);
      run.listen(peak);
      run.afterFirstPass(() -> report(settings, run, peak));
    }
  }

  @Override
  public void end(Settings settings, Run run) {
    if (run.result().keeps(TABLE) && !ScenarioKeys.CLOCK.isMet(settings)) {
      report(settings, run, null);
    }
  }

  private static void report(Settings settings, Run run, @Nullable Peak peak) {
    LiveCluster cluster = run.cluster();
    List<Pod> pods = new ArrayList<>(Population.of(settings).originals());
    settings.workload().unmade().forEach(unmade -> pods.add(unmade.first()));
    Filling filling = new Filling(cluster, pods);
    List<FinalNode> rows = new ArrayList<>();
    for (int rank = 0; rank < cluster.nodes().size(); rank++) {
      if (peak != null && peak.unpaid.get(rank)) {
        continue;
      }
      NodeState then = peak == null ? null : peak.states[rank];
      GpuAccount account =
          peak == null || then == null
              ? filling.of(rank)
              : filling.of(rank, then, peak.off.get(rank));
      rows.add(
          new FinalNode(
              cluster.nodes().get(rank),
              cluster.state(rank),
              then,
              peak == null ? Double.NaN : peak.timeMs / 1000.0,
              account));
    }
    run.result().put(TABLE, rows);
  }

  /** The nodes at the first moment that counts and has the most allocated. */
  private static final class Peak implements Listener {
    final NodeState[] states;
    final BitSet off = new BitSet();
    final BitSet unpaid = new BitSet();
    long timeMs;

    private final Run run;

    /** Only these are copied at a new peak, so that a cluster which fills up costs linear time. */
    private final BitSet changed = new BitSet();

    private long mostMilli = -1;

    Peak(Run run) {
      this.run = run;
      states = new NodeState[run.cluster().nodes().size()];
      Arrays.setAll(states, run.cluster()::state);
      changed.set(0, states.length);
      unpaid.set(run.cluster().presence().own(), states.length);
    }

    @Override
    public void seated(Task task) {
      bound(task);
    }

    @Override
    public void bound(Task task) {
      changed.set(task.placement().node());
    }

    @Override
    public void stopped(Task task, Cause cause) {
      bound(task);
    }

    @Override
    public void switched(int node) {
      changed.set(node);
    }

    @Override
    public void elapsing(long untilMs, boolean measured) {
      LiveCluster cluster = run.cluster();
      if (measured && cluster.allocatedMilli() > mostMilli) {
        mostMilli = cluster.allocatedMilli();
        timeMs = run.clock().nowMs();
        changed.stream()
            .forEach(
                node -> {
                  states[node] = cluster.state(node);
                  off.set(node, !cluster.isOn(node));
                  unpaid.set(node, !cluster.isPaid(node));
                });
        changed.clear();
      }
    }
  }
}
