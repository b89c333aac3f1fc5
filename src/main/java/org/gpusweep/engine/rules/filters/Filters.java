package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.gpusweep.engine.spec.Chosen;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.PodTerm;
import org.gpusweep.model.Spread;
import org.gpusweep.plugin.Filter;
import org.gpusweep.plugin.FilterFactory;
import org.gpusweep.plugin.PluginContext;

/** The registry of filters. */
public final class Filters {
  public static final Key<Chosen> USERS =
      Key.optional(
          "filter",
          Chosen.type(FilterFactory.class, List.of()),
          "A filter of your own, from --jars.");

  private Filters() {}

  /**
   * The filters that a run needs, in kube-scheduler's order.
   *
   * @param pods every pod that the run may see, or the one that it is a copy of
   */
  public static List<Filter> neededBy(List<Pod> pods, PluginContext context) {
    List<PodRules> rules = rulesOf(pods);
    List<Node> nodes = context.nodes();
    List<NodeTraits> traits = traitsOf(nodes);
    List<Filter> filters = new ArrayList<>();
    if (any(rules, r -> !r.control().refusal().isEmpty())) {
      filters.add(new OddPods());
    }
    if (any(rules, r -> !r.gates().isEmpty())) {
      filters.add(new SchedulingGates());
    }
    if (any(rules, r -> any(r.nodes().required(), term -> !term.fields().isEmpty()))) {
      filters.add(new NamedNodes(nodes));
    }
    if (any(traits, NodeTraits::cordoned)) {
      filters.add(new Cordons(nodes));
    }
    if (any(traits, node -> node.repelling(List.of()) != null)) {
      filters.add(new Taints(nodes));
    }
    // Kueue gives the pods that it admits a node selector.
    if (context.objects().kueue().hasQueues() || any(rules, r -> r.nodes().restricts())) {
      filters.add(new NodeAffinity(nodes));
    }
    if (any(rules, r -> !r.hostPorts().isEmpty())) {
      filters.add(new HostPorts());
    }
    if (any(rules, r -> !r.volumes().isEmpty())) {
      filters.add(new UsableClaims(context));
      filters.add(new SinglePodClaims(context));
      if (any(traits, node -> !node.attachLimits().isEmpty())) {
        filters.add(new AttachLimits(context));
      }
      filters.add(new VolumeAffinity(context));
      filters.add(new UnboundClaims(context));
      filters.add(new VolumeZone(context));
    }
    if (any(rules, r -> any(r.spread(), Spread::required))) {
      filters.add(new TopologySpread(context));
    }
    if (any(
        rules,
        r -> any(r.affinity(), PodTerm::required) || any(r.antiAffinity(), PodTerm::required))) {
      filters.add(new InterPodAffinity(context));
    }
    if (any(pods, pod -> pod.shape().claims() != null && pod.shape().claims().isShared())) {
      filters.add(new SharedClaims());
    }
    return filters;
  }

  /** Skips the one instance that plain pods share, and the repeats of replicas. */
  @SuppressWarnings("ReferenceEquality")
  private static List<PodRules> rulesOf(List<Pod> pods) {
    List<PodRules> found = new ArrayList<>();
    PodRules last = PodRules.NONE;
    for (Pod pod : pods) {
      if (pod.spec().rules() != last) {
        last = pod.spec().rules();
        found.add(last);
      }
    }
    return found;
  }

  @SuppressWarnings("ReferenceEquality")
  private static List<NodeTraits> traitsOf(List<Node> nodes) {
    List<NodeTraits> found = new ArrayList<>();
    NodeTraits last = NodeTraits.NONE;
    for (Node node : nodes) {
      if (node.traits() != last) {
        last = node.traits();
        found.add(last);
      }
    }
    return found;
  }

  private static <T> boolean any(List<T> items, Predicate<T> test) {
    for (T item : items) {
      if (test.test(item)) {
        return true;
      }
    }
    return false;
  }
}
