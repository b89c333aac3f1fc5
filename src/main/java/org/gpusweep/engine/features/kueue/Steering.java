package org.gpusweep.engine.features.kueue;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.engine.scheduler.Resource;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.NodeState;
import org.gpusweep.model.Pin;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.PodSpec;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Toleration;
import org.jspecify.annotations.Nullable;

/** What Kueue adds to an admitted pod: its flavors' node labels and tolerations, and its node. */
final class Steering {
  private final List<Node> nodes;
  private final @Nullable NodeState[] empty;
  private final IdentityHashMap<List<Ask.Option>, IdentityHashMap<PodRules, PodRules>> steered =
      new IdentityHashMap<>();
  private final Map<List<Ask.Option>, List<Ask.Option>> choices = new HashMap<>();

  Steering(List<Node> nodes) {
    this.nodes = nodes;
    empty = new NodeState[nodes.size()];
  }

  /** The pod on those flavors, and held to the node unless that is -1. */
  Pod steer(Pod pod, List<Ask.Option> flavors, int node) {
    PodSpec spec = pod.spec().withRules(rulesOf(pod, flavors));
    return new Pod(
        pod.name(),
        pod.shape(),
        spec,
        pod.times(),
        node < 0 ? pod.pin() : Pin.to(nodes.get(node).name()));
  }

  /** Equal pods on equal flavors share the result. */
  PodRules rulesOf(Pod pod, List<Ask.Option> flavors) {
    return steered
        .computeIfAbsent(
            choices.computeIfAbsent(flavors, first -> first), first -> new IdentityHashMap<>(4))
        .computeIfAbsent(pod.spec().rules(), rules -> with(rules, flavors));
  }

  /** Whether pods with these rules may go to the node at all. */
  boolean allows(PodRules rules, int rank) {
    Node node = nodes.get(rank);
    return rules.nodes().allows(node)
        && !node.traits().cordoned()
        && node.traits().repelling(rules.tolerations()) == null;
  }

  /** Whether the nodes of those flavors could hold so many such pods, if they had no others. */
  boolean couldHold(Pod pod, List<Ask.Option> flavors, int count) {
    PodRules rules = rulesOf(pod, flavors);
    long room = 0;
    for (int rank = 0; rank < nodes.size() && room < count; rank++) {
      if (empty[rank] == null) {
        empty[rank] = NodeState.empty(nodes.get(rank).type());
      }
      room += allows(rules, rank) ? copies(pod.shape(), empty[rank]) : 0;
    }
    return room >= count;
  }

  /** How many such pods fit the node together. */
  static long copies(PodShape shape, NodeState node) {
    if (!node.fits(shape)) {
      return 0;
    }
    if (node.isPlain(shape) && shape.counters().isEmpty() && shape.claims() == null) {
      return Math.min(Resource.copies(shape, node), Resource.PODS.offered().applyAsLong(node));
    }
    long copies = 0;
    for (NodeState state = node; state.fits(shape) && copies < Short.MAX_VALUE; copies++) {
      state = plus(state, shape);
    }
    return copies;
  }

  /** For a pod that fits. */
  static NodeState plus(NodeState node, PodShape shape) {
    return shape.gpuCount() == 0 ? node.with(shape) : node.with(shape, node.devicesFor(shape, -1));
  }

  private static PodRules with(PodRules rules, List<Ask.Option> flavors) {
    Selector selector = rules.nodes().selector();
    Set<Toleration> tolerations = new LinkedHashSet<>(rules.tolerations());
    for (Ask.Option option : flavors) {
      selector = selector.and(Selector.of(option.flavor().labels()));
      tolerations.addAll(option.flavor().tolerations());
    }
    return rules.toBuilder()
        .nodes(new NodeRules(selector, rules.nodes().required(), rules.nodes().preferred()))
        .tolerations(List.copyOf(tolerations))
        .build();
  }
}
