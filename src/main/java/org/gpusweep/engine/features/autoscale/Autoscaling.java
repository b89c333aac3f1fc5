package org.gpusweep.engine.features.autoscale;

import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.features.Pricing;
import org.gpusweep.engine.queue.Replay;
import org.gpusweep.engine.scenario.Durations;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.ScenarioKeys;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Objective;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.engine.spec.Time;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeCatalog;

/** The autoscaler's settings and figures. Defaults are those of Cluster Autoscaler. */
public final class Autoscaling implements Feature {
  static final Key<Time> BOOT =
      Key.optional(
          "autoscale.boot_time",
          Type.time(),
          "From asking for a node until pods can be bound to it.");

  static final Key<Expander> EXPANDER =
      Key.of(
          "autoscale.expander",
          Type.word(Expander.class),
          Expander.LEAST_WASTE,
          "Which group grows: least-waste, price or most-pods.");

  static final Key<Long> IDLE =
      Key.of(
          "autoscale.idle_time",
          Type.millis(0),
          600_000L,
          "How long a node is unneeded before it is removed.");

  static final Key<Double> THRESHOLD =
      Key.of(
          "autoscale.utilization_threshold",
          Type.number(0, 1),
          0.5,
          "A node with a greater share allocated is needed.");

  static final Key<Boolean> DRAIN =
      Key.of(
          "autoscale.drain",
          Type.flag(),
          true,
          "Whether pods are evicted so that their node can go.");

  static final Key<Long> DELAY =
      Key.of(
          "autoscale.delay_after_add",
          Type.millis(0),
          600_000L,
          "How long after a scale-up no node is removed.");

  static final Key<Long> RECHECK =
      Key.of(
          "autoscale.recheck_time",
          Type.millis(0),
          300_000L,
          "How long a node whose pods could not leave is not looked at again.");

  static final Key<Long> SCAN =
      Key.of("autoscale.scan_interval", Type.millis(1), 10_000L, "The time between two decisions.");

  public static final Table<Activity> FIGURES =
      Table.inRuns(
          List.of(
              Column.whole("nodes_added", Activity::added),
              Column.whole("nodes_peak", Activity::peak),
              Column.whole("pods_drained", Activity::drained)));

  /** Over the measured time. The peak includes the cluster's own nodes. */
  public record Activity(long added, int peak, long drained) {}

  @Override
  public Need need() {
    return ScenarioKeys.CLOCK;
  }

  @Override
  public List<Key<?>> keys() {
    return Stream.concat(
            Stream.of(NodeGroups.CATALOG, NodeGroups.MAX),
            Stream.of(BOOT, EXPANDER, IDLE, THRESHOLD, DRAIN, DELAY, RECHECK, SCAN)
                .<Key<?>>map(key -> key.needsAnyOf(NodeGroups.CATALOG)))
        .toList();
  }

  @Override
  public List<Table<?>> tables() {
    return List.of(FIGURES);
  }

  /** A wait ends at the first start, so it misses what an evicted job goes through. */
  @Override
  public List<Objective> objectives() {
    return List.of(
        Objective.byCompletion(
            new Need(
                "an autoscaler that evicts",
                settings ->
                    settings.find(NodeGroups.CATALOG) != null
                        && settings.get(DRAIN)
                        && Durations.anyEnds(settings))));
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (settings.find(NodeGroups.CATALOG) == null) {
      return;
    }
    List<Node> types = NodeGroups.types(settings);
    if (types.isEmpty() || types.size() > NodeCatalog.MAX_TYPES) {
      throw new InputException(
          "autoscale.catalog: it has %s nodes; give one of each type, and at most %s"
              .formatted(types.size(), NodeCatalog.MAX_TYPES));
    }
    if (NodeGroups.size(settings) > WhatIf.MAX_ADDED) {
      throw new InputException(
          Scalars.tooMany("autoscale: the groups may have", WhatIf.MAX_ADDED, "nodes")
              + "; lower autoscale.max_nodes");
    }
    NodeCatalog.check(types, Pricing.of(settings));
    if (settings.get(EXPANDER) == Expander.PRICE
        && Pricing.of(settings).of(types.get(0)).isEmpty()) {
      throw new InputException(
          "autoscale.expander: price needs prices; give the setting prices, or price_per_hour in the catalog");
    }
    if (settings.kueue().flavors().values().stream().anyMatch(each -> !each.topology().isEmpty())) {
      throw new InputException(
          "autoscale: Kueue admits to a flavor with a topology only what fits the nodes that are there, so it would"
              + " buy none; ProvisioningRequests are not modelled");
    }
  }

  @Override
  public void start(Settings settings, Run run, Replay replay) {
    NodeCatalog catalog = settings.contents(NodeGroups.CATALOG);
    if (catalog == null) {
      return;
    }
    catalog.warnings().forEach(run::warn);
    if (settings.find(BOOT) == null) {
      run.warn("autoscale.boot_time is not set, so new nodes are ready at once");
    }
    if (catalog.types().size() > 1
        && settings.get(EXPANDER) == Expander.LEAST_WASTE
        && catalog.types().stream()
            .allMatch(node -> node.type().cpuMilli() == 0 && node.type().memoryBytes() == 0)) {
      run.warn(
          "autoscale.expander: least-waste looks only at CPU and memory, which the catalog lacks, so it chooses at random");
    }
    Autoscaler autoscaler = new Autoscaler(settings, run, replay.arrivals());
    run.queueBehind(autoscaler::inFrontOf);
    run.listen(autoscaler);
    run.afterFirstPass(() -> run.result().put(FIGURES, List.of(autoscaler.close())));
  }
}
