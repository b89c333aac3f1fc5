package org.gpusweep.engine.features.autoscale;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.gpusweep.engine.core.ElasticNodes;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scheduler.Sketch;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.model.Names;

/** The nodes that are bought or on their way. */
final class Fleet {
  /** Cluster Autoscaler's max-node-provision-time. */
  private static final long PATIENCE_MS = 15 * 60_000;

  final List<Group> groups;
  final BitSet booting = new BitSet();

  private final Run run;
  private final ElasticNodes nodes;
  private final Time boot;
  private final Group[] groupOf;
  private final long[] readyMs;

  /** How many nodes each group has been asked for, by its name. */
  private final Map<String, Integer> orders = new HashMap<>();

  Fleet(Settings settings, Run run) {
    this.run = run;
    nodes = new ElasticNodes(run);
    boot = Objects.requireNonNullElse(settings.find(Autoscaling.BOOT), Time.ZERO);
    groups = Group.of(settings, run.cluster().presence().own());
    groupOf = new Group[run.cluster().nodes().size()];
    groups.forEach(group -> group.free().stream().forEach(node -> groupOf[node] = group));
    readyMs = new long[groupOf.length];
  }

  boolean canGrow() {
    return run.cluster().paidNodes() < groupOf.length;
  }

  /** When a node that boots will join. */
  long readyMs(int node) {
    return readyMs[node];
  }

  void sketch(int node, Sketch sketch) {
    sketch.add(node, nodes.daemonsOf(node));
  }

  /** A group's nth node takes the same time to boot under every policy. */
  void order(int node) {
    Group group = groupOf[node];
    int nth = orders.merge(group.template().name(), 1, Integer::sum);
    long bootMs = boot.draw(run.draws().of(group.template(), "boot", nth));
    if (bootMs > PATIENCE_MS) {
      run.warn(
          "autoscale.boot_time: some nodes take over 15 minutes. They join here, but by default Cluster Autoscaler gives up on them");
    }
    group.free().clear(node);
    if (group.free().isEmpty() && !group.limited()) {
      run.warn(
          "autoscale: the group %s reached %s nodes, its limit unless you set max or autoscale.max_nodes"
              .formatted(Names.quote(group.template().name()), NodeGroups.USUAL_MAX));
    }
    booting.set(node);
    readyMs[node] = run.clock().nowMs() + bootMs;
    nodes.order(node);
    run.clock()
        .after(
            bootMs,
            () -> {
              booting.clear(node);
              nodes.join(node);
            });
  }

  void remove(int node) {
    nodes.remove(node);
    groupOf[node].free().set(node);
  }
}
