package org.gpusweep.engine.features.partitions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.features.Feature;
import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.NodePattern;
import org.gpusweep.engine.scenario.Population;
import org.gpusweep.engine.scenario.Scenario;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.Pod;
import org.jspecify.annotations.Nullable;

/** Gives some nodes another MIG layout, or another number of time slices, before the run. */
public final class Partitions implements Feature {
  static final Key<MigLayout> LAYOUT =
      Key.optional(
          "mig.layout",
          Type.text(MigLayout::parse, MigLayout::toString),
          "The MIG instances of each GPU, as in 2x1g.10gb+2g.20gb+3g.40gb; or whole, or dynamic.");
  static final Key<List<NodePattern>> MIG_NODES =
      Key.optional(
              "mig.nodes",
              WhatIf.REMOVE.type(),
              "The nodes that get the layout. By default those under MIG, or else all that could be.")
          .needsAnyOf(LAYOUT);
  static final Key<Integer> SLICES =
      Key.optional(
          "time_slices.count",
          Type.whole(1, 1000),
          "How many replicas each GPU or MIG instance is offered as.");
  static final Key<List<NodePattern>> SLICED_NODES =
      Key.optional(
              "time_slices.nodes",
              WhatIf.REMOVE.type(),
              "The nodes that get that count. By default those with replicas, or else all with GPUs.")
          .needsAnyOf(SLICES);

  private static final Need ON = Need.anyOf(LAYOUT, SLICES);

  @Override
  public List<Key<?>> keys() {
    return List.of(LAYOUT, MIG_NODES, SLICES, SLICED_NODES);
  }

  @Override
  public void check(Settings settings, Population pods) {
    if (ON.isMet(settings)) {
      List<Node> own = new ArrayList<>(settings.cluster().nodes());
      Node template = settings.contents(WhatIf.TEMPLATE);
      own.addAll(template == null ? List.of() : List.of(template));
      List<Node> nodes = NodeGroups.after(own, settings);
      for (Key<List<NodePattern>> key : List.of(MIG_NODES, SLICED_NODES)) {
        List<NodePattern> patterns = settings.find(key);
        for (NodePattern pattern : patterns == null ? List.<NodePattern>of() : patterns) {
          if (pattern.among(nodes).isEmpty()) {
            throw new InputException(key.name() + ": " + pattern.whyNoneOf(nodes));
          }
        }
      }
      changed(settings, nodes);
    }
  }

  /** A node's pods stay as far as they still fit, the most important first. */
  @Override
  public Scenario prepare(Settings settings, Scenario scenario) {
    if (!ON.isMet(settings)) {
      return scenario;
    }
    List<Node> nodes = changed(settings, scenario.nodes());
    Map<String, NodeState> states = new HashMap<>();
    for (int rank = 0; rank < nodes.size(); rank++) {
      if (!nodes.get(rank).equals(scenario.nodes().get(rank))) {
        states.put(nodes.get(rank).name(), NodeState.empty(nodes.get(rank).type()));
      }
    }
    List<Pod> bound = new ArrayList<>(scenario.residents());
    bound.sort(
        Comparator.comparing(Pod::isOrdinary)
            .thenComparingLong(pod -> -(long) pod.spec().priority())
            .thenComparingInt(pod -> -pod.shape().demandMilli()));
    List<Pod> staying = new ArrayList<>();
    List<Pod> first = new ArrayList<>(scenario.daemons());
    for (Pod pod : bound) {
      NodeState state = pod.shape().gpuCount() == 0 ? null : states.get(pod.pin().node());
      if (state == null) {
        staying.add(pod);
      } else if (state.hasGpusFor(pod.shape()) && pod.shape().accepts(state.type())) {
        states.put(pod.pin().node(), state.with(pod.shape(), state.tightestDevices(pod.shape())));
        staying.add(
            new Pod(
                pod.name(),
                pod.shape(),
                pod.spec(),
                pod.times(),
                pod.pin().withDevices(List.of())));
      } else if (!pod.spec().rules().terminating()) {
        first.add(pod.isOrdinary() ? pod.unpinned() : pod);
      }
    }
    staying.sort(Pod.BY_NAME);
    return new Scenario(
        nodes, staying, first, scenario.arrivals(), scenario.originals(), scenario.fixedMilli());
  }

  @Override
  public void install(Settings settings, Run run) {
    if (settings.find(SLICES) != null) {
      run.warn(
          "time_slices.count: pods that share a GPU are taken to run as fast as before, and to fit its memory");
    }
  }

  private static List<Node> changed(Settings settings, List<Node> given) {
    List<Node> nodes = given;
    MigLayout layout = settings.find(LAYOUT);
    if (layout != null) {
      Predicate<NodeType> has =
          type -> type.layout().parts().stream().anyMatch(GpuLayout.Part::mig);
      nodes =
          change(
              LAYOUT,
              chosen(settings.find(MIG_NODES), nodes, has, type -> !MigModel.of(type).isEmpty()),
              nodes,
              layout::on);
    }
    Integer count = settings.find(SLICES);
    if (count != null) {
      nodes =
          change(
              SLICES,
              chosen(
                  settings.find(SLICED_NODES),
                  nodes,
                  type -> TimeSlices.of(type) > 1,
                  type -> true),
              nodes,
              node -> TimeSlices.on(node.type(), count));
    }
    return nodes;
  }

  private static Set<String> chosen(
      @Nullable List<NodePattern> patterns,
      List<Node> nodes,
      Predicate<NodeType> has,
      Predicate<NodeType> could) {
    List<Node> withGpus = nodes.stream().filter(node -> node.type().gpuCount() > 0).toList();
    Predicate<NodeType> usual = withGpus.stream().map(Node::type).anyMatch(has) ? has : could;
    return (patterns == null
            ? withGpus.stream().filter(node -> usual.test(node.type()))
            : patterns.stream().flatMap(pattern -> pattern.among(withGpus).stream()))
        .map(Node::name)
        .collect(Collectors.toSet());
  }

  private static List<Node> change(
      Key<?> key, Set<String> chosen, List<Node> nodes, Function<Node, NodeType> how) {
    if (chosen.isEmpty()) {
      throw new InputException(key.name() + ": no node has GPUs that it could apply to");
    }
    Map<NodeType, NodeType> types = new HashMap<>();
    List<Node> next = new ArrayList<>();
    for (Node node : nodes) {
      GpuLayout now = node.type().layout();
      if (!chosen.contains(node.name())) {
        next.add(node);
      } else if (now.cards().isEmpty() && now.devices().gpus() == 0) {
        next.add(
            new Node(
                node.name(),
                types.computeIfAbsent(node.type(), type -> how.apply(node)),
                node.labels(),
                node.traits()));
      } else {
        throw new InputException(
            key.name()
                + ": node "
                + node.name()
                + " shares its GPUs by "
                + (now.cards().isEmpty() ? "claims or dynamic partitioning" : "memory and cores")
                + ", which this setting cannot change");
      }
    }
    return next;
  }
}
