package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.rules.domains.Domains;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.engine.rules.domains.NodeCounts;
import org.gpusweep.engine.rules.domains.SpreadCounts;
import org.gpusweep.model.ClusterObjects;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodRules;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Spread;
import org.gpusweep.plugin.Candidates;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.PluginContext;

/** The score of {@link SoftSpread}. */
final class SpreadScorer implements ClusterScorePlugin {
  private final SpreadCounts counts;
  private final boolean systemDefaults;
  private final Map<String, List<Selector>> servicesByNamespace = new HashMap<>();
  private final Memo<Replica, List<Spread>> defaults = new Memo<>(200, this::defaultsFor);

  // Scratch space: the nodes that are scored, and how crowded each is.
  private final int[] nodes;
  private final double[] crowding;

  private record Replica(String namespace, Map<String, String> labels, Selector owner) {}

  SpreadScorer(PluginContext context, boolean systemDefaults) {
    this.systemDefaults = systemDefaults;
    counts = new SpreadCounts(context);
    for (ClusterObjects.ServiceSelector service : context.objects().services()) {
      servicesByNamespace
          .computeIfAbsent(service.namespace(), namespace -> new ArrayList<>())
          .add(service.selector());
    }
    nodes = new int[context.nodes().size()];
    crowding = new double[nodes.length];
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
    List<String> needed =
        pod.spec().rules().spread().isEmpty()
            ? List.of()
            : constraints.stream().map(Spread::topologyKey).toList();
    int size = gather(candidates, needed);
    Arrays.fill(crowding, 0, size, 0);
    for (Spread spread : constraints) {
      if (spread.topologyKey().equals(NodeTraits.HOSTNAME)) {
        addByHost(pod, spread, size);
      } else {
        addByDomain(pod, spread, needed, size);
      }
    }
    award(candidates, size);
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

  /** Lists the candidates that have all of these labels, and gives their number. */
  private int gather(Candidates candidates, List<String> needed) {
    int size = 0;
    for (int node = candidates.next(0); node >= 0; node = candidates.next(node + 1)) {
      nodes[size++] = node;
    }
    for (String key : needed) {
      Domains domains = counts.domains(key);
      int kept = 0;
      for (int i = 0; i < size; i++) {
        nodes[kept] = nodes[i];
        kept += domains.of(nodes[i]) == Domains.NONE ? 0 : 1;
      }
      size = kept;
    }
    return size;
  }

  private void addByHost(Pod pod, Spread spread, int size) {
    Domains hosts = counts.domains(NodeTraits.HOSTNAME);
    NodeCounts matching = counts.matching(pod, spread);
    double weight = StrictMath.log(size + 2);
    int next = 0;
    for (int i = 0; i < size; i++) {
      while (next < matching.size() && matching.node(next) < nodes[i]) {
        next++;
      }
      if (hosts.of(nodes[i]) != Domains.NONE) {
        boolean holds = next < matching.size() && matching.node(next) == nodes[i];
        crowding[i] += (holds ? matching.count(next) * weight : 0) + (spread.maxSkew() - 1);
      }
    }
  }

  private void addByDomain(Pod pod, Spread spread, List<String> needed, int size) {
    SpreadCounts.Tally tally = counts.tally(pod, spread, needed);
    Domains domains = tally.domains();
    boolean[] seen = new boolean[domains.count()];
    for (int i = 0; i < size; i++) {
      seen[Math.max(Domains.BLANK, domains.of(nodes[i]))] = true;
    }
    int distinct = 0;
    for (boolean domain : seen) {
      distinct += domain ? 1 : 0;
    }
    double weight = StrictMath.log(distinct + 2);
    for (int i = 0; i < size; i++) {
      int domain = domains.of(nodes[i]);
      if (domain != Domains.NONE) {
        crowding[i] += tally.pods()[domain] * weight + (spread.maxSkew() - 1);
      }
    }
  }

  private void award(Candidates candidates, int size) {
    long least = Long.MAX_VALUE;
    long most = 0;
    for (int i = 0; i < size; i++) {
      long rounded = (long) (crowding[i] + 0.5);
      least = rounded < least ? rounded : least;
      most = rounded > most ? rounded : most;
    }
    if (least == most && size == candidates.count()) {
      return;
    }
    for (int i = 0; i < size; i++) {
      // Doubles give the whole quotient exactly here, and divide several times faster than longs.
      double room = most + least - (long) (crowding[i] + 0.5);
      candidates.award(nodes[i], most == 0 ? 100 : (int) (100 * room / most));
    }
  }
}
