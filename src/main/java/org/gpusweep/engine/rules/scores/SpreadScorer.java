package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.gpusweep.engine.rules.domains.Domains;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.engine.rules.domains.SpreadCounts;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.plugin.Candidates;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** The score of {@link SoftSpread}. */
final class SpreadScorer implements ClusterScorePlugin {
  private final SpreadCounts counts;
  private final boolean systemDefaults;
  private final Map<String, List<Selector>> servicesByNamespace = new HashMap<>();
  private final Memo<Replica, List<Spread>> defaults = new Memo<>(200, this::defaultsFor);

  private final List<Node> nodes;
  private final Memo<Keys, Domains> groups;
  private final Crowding crowding;

  /** The labels of a pod's constraints, and whether only nodes that have them all are scored. */
  private record Keys(List<String> labels, boolean needed) {}

  private record Replica(String namespace, Map<String, String> labels, Selector owner) {}

  SpreadScorer(PluginContext context, boolean systemDefaults) {
    this.systemDefaults = systemDefaults;
    counts = new SpreadCounts(context);
    for (ClusterObjects.ServiceSelector service : context.objects().services()) {
      servicesByNamespace
          .computeIfAbsent(service.namespace(), namespace -> new ArrayList<>())
          .add(service.selector());
    }
    nodes = context.nodes();
    groups =
        new Memo<>(24L * nodes.size(), keys -> new Domains(nodes, node -> groupOf(node, keys)));
    crowding = new Crowding(nodes.size());
  }

  @Override
  public void placed(Pod pod, int node) {
    counts.add(pod, node, 1);
  }

  @Override
  public void removed(Pod pod, int node) {
    counts.add(pod, node, -1);
  }

  @Override
  public void score(Pod pod, Candidates candidates) {
    List<Spread> constraints = constraintsOf(pod);
    if (constraints.isEmpty()) {
      return;
    }
    // The defaults also serve nodes that lack a label; a pod's own constraints give those 0.
    List<String> labels = new ArrayList<>();
    constraints.forEach(spread -> labels.add(spread.topologyKey()));
    boolean needed = !pod.spec().rules().spread().isEmpty();
    crowding.begin(groups.get(new Keys(labels, needed)), candidates.asSet(nodes.size()));
    for (Spread spread : constraints) {
      if (spread.topologyKey().equals(NodeTraits.HOSTNAME)) {
        crowding.singleOut(counts.matching(pod, spread));
      }
    }
    for (Spread spread : constraints) {
      if (spread.topologyKey().equals(NodeTraits.HOSTNAME)) {
        Domains hosts = counts.domains(NodeTraits.HOSTNAME);
        crowding.addByHost(hosts, counts.matching(pod, spread), spread.maxSkew());
      } else {
        crowding.addByDomain(
            counts.tally(pod, spread, needed ? labels : List.of()), spread.maxSkew());
      }
    }
    crowding.award(candidates);
  }

  /** Nodes of one group score alike, unless they hold some of the pod's kind themselves. */
  private static @Nullable Object groupOf(Node node, Keys keys) {
    if (keys.needed() && !node.labels().keySet().containsAll(keys.labels())) {
      return null;
    }
    return keys.labels().stream()
        .map(
            key ->
                Optional.ofNullable(node.labels().get(key))
                    .map(value -> key.equals(NodeTraits.HOSTNAME) ? "" : value))
        .toList();
  }

  private List<Spread> constraintsOf(Pod pod) {
    PodRules rules = pod.spec().rules();
    if (!rules.spread().isEmpty()) {
      return rules.spread().stream().filter(spread -> !spread.required()).toList();
    }
    return !systemDefaults || (rules.owner().isEmpty() && servicesByNamespace.isEmpty())
        ? List.of()
        : defaults.get(new Replica(pod.namespace(), pod.labels(), rules.owner()));
  }

  private List<Spread> defaultsFor(Replica pod) {
    Selector alike = pod.owner();
    for (Selector service : servicesByNamespace.getOrDefault(pod.namespace(), List.of())) {
      alike = service.matches(pod.labels()) ? alike.and(service) : alike;
    }
    return alike.isEmpty()
        ? List.of()
        : List.of(
            Spread.of(alike, NodeTraits.HOSTNAME, 3, false),
            Spread.of(alike, NodeTraits.ZONE, 5, false));
  }
}
