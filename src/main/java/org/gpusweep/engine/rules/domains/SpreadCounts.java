package org.gpusweep.engine.rules.domains;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodePresence;
import org.gpusweep.model.NodeRules;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.Spread;
import org.gpusweep.model.Toleration;
import org.gpusweep.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Answers the questions of topology spread as pods come and go. */
public final class SpreadCounts {
  private final List<Node> nodes;
  private final NodePresence presence;
  private final PodIndex index;
  private final Map<String, Domains> domains = new HashMap<>();
  private final Memo<Scope, Eligible> eligible;

  /**
   * A constraint's pods in each domain, on the nodes that its policies include.
   *
   * @param pods by domain
   * @param least the fewest pods in a domain that has an included node
   * @param includedDomains how many such domains there are
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Tally(Domains domains, int[] pods, int least, int includedDomains) {}

  /** What decides which nodes a constraint includes. Null tolerations ignore taints. */
  private record Scope(
      String key,
      List<String> needed,
      NodeRules rules,
      @Nullable List<Toleration> tolerations,
      long presenceChanges) {}

  private record Eligible(BitSet nodes, int domains) {}

  public SpreadCounts(PluginContext context) {
    nodes = context.nodes();
    presence = context.presence();
    index = new PodIndex(context.objects());
    eligible = new Memo<>(nodes.size() / 8, this::eligibleIn);
  }

  /** Counts a pod in (1) or out (-1). */
  public void add(Pod pod, int node, int change) {
    index.add(pod, node, change);
  }

  /** Where the pods are that count for a constraint. An empty selector counts none. */
  public NodeCounts matching(Pod pod, Spread spread) {
    return spread.selector().isEmpty()
        ? new NodeCounts()
        : index.match(PodQuery.spreading(spread.selector(), pod.namespace())).pods;
  }

  public Domains domains(String topologyKey) {
    return domains.computeIfAbsent(topologyKey, key -> new Domains(nodes, key));
  }

  /**
   * Counts by domain. A node without the constraint's label counts as having the empty value.
   *
   * @param needed the labels without which a node is not included
   */
  public Tally tally(Pod pod, Spread spread, List<String> needed) {
    PodRules rules = pod.spec().rules();
    Eligible included =
        eligible.get(
            new Scope(
                spread.topologyKey(),
                needed,
                spread.honorsNodeAffinity() ? rules.nodes() : NodeRules.NONE,
                spread.honorsTaints() ? rules.tolerations() : null,
                presence.changes()));
    Domains byKey = domains(spread.topologyKey());
    NodeCounts matching = matching(pod, spread);
    int[] pods = new int[byKey.count()];
    int occupied = 0;
    for (int i = 0; i < matching.size(); i++) {
      if (included.nodes().get(matching.node(i))) {
        int domain = Math.max(Domains.BLANK, byKey.of(matching.node(i)));
        occupied += pods[domain] == 0 ? 1 : 0;
        pods[domain] += matching.count(i);
      }
    }
    int least = occupied < included.domains() ? 0 : leastAboveZero(pods);
    return new Tally(byKey, pods, least, included.domains());
  }

  private static int leastAboveZero(int[] counts) {
    int least = Integer.MAX_VALUE;
    for (int count : counts) {
      least = count > 0 ? Math.min(least, count) : least;
    }
    return least;
  }

  private Eligible eligibleIn(Scope scope) {
    Domains byKey = domains(scope.key());
    BitSet included = new BitSet(nodes.size());
    BitSet includedDomains = new BitSet();
    for (int rank = 0; rank < nodes.size(); rank++) {
      Node node = nodes.get(rank);
      if (presence.has(rank)
          && node.labels().keySet().containsAll(scope.needed())
          && scope.rules().allows(node)
          && (scope.tolerations() == null
              || node.traits().repelling(scope.tolerations()) == null)) {
        included.set(rank);
        includedDomains.set(Math.max(Domains.BLANK, byKey.of(rank)));
      }
    }
    return new Eligible(included, includedDomains.cardinality());
  }
}
