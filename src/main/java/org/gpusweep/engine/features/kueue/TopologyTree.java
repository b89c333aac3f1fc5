package org.gpusweep.engine.features.kueue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.gpusweep.model.KueueObjects;
import org.gpusweep.model.Names;
import org.gpusweep.model.Node;
import org.gpusweep.model.Selector;
import org.gpusweep.model.Ticket;
import org.jspecify.annotations.Nullable;

/** The nodes of one flavor by the levels of its topology, and Kueue's choice among them. */
final class TopologyTree {
  private final List<String> labels;

  /** The domains of each level in the order of their labels' values. The last level is of nodes. */
  private final List<List<Domain>> levels = new ArrayList<>();

  private static final class Domain {
    final List<Domain> children = new ArrayList<>();

    /** Its place in its level. */
    int index;

    int node = -1;

    /** How many of the pods in question it has room for. */
    long room;
  }

  TopologyTree(KueueObjects.Flavor flavor, List<String> labels, List<Node> nodes) {
    this.labels = labels;
    Selector selector = Selector.of(flavor.labels());
    List<Integer> ranks =
        IntStream.range(0, nodes.size())
            .filter(
                rank ->
                    selector.matches(nodes.get(rank).labels())
                        && nodes.get(rank).labels().keySet().containsAll(labels))
            .boxed()
            .toList();
    for (int level = 0; level <= labels.size(); level++) {
      levels.add(new ArrayList<>());
    }
    split(ranks, 0, nodes);
  }

  /**
   * Where a set goes if it is as close as it asks to be: a node for each pod. Null if it has no
   * place.
   */
  int @Nullable [] place(Ticket.Locality locality, int pods, IntToLongFunction roomOn) {
    count(roomOn);
    boolean spreads = locality.mode() == Ticket.Mode.UNCONSTRAINED;
    int level = spreads ? labels.size() - 1 : labels.indexOf(locality.level());
    Domain whole = tightest(levels.get(level), pods);
    while (whole == null && level > 0 && locality.mode() == Ticket.Mode.PREFERRED) {
      whole = tightest(levels.get(--level), pods);
    }
    if (whole == null && (locality.mode() == Ticket.Mode.REQUIRED || room() < pods)) {
      return null;
    }
    List<Domain> chosen = whole != null ? List.of(whole) : fewest(levels.get(level), pods, spreads);
    while (++level < levels.size()) {
      chosen =
          fewest(
              chosen.stream().flatMap(domain -> domain.children.stream()).toList(), pods, spreads);
    }
    int[] nodes = new int[pods];
    int placed = 0;
    for (Domain leaf : chosen) {
      int until = (int) Math.min(pods, placed + leaf.room);
      Arrays.fill(nodes, placed, until, leaf.node);
      placed = until;
    }
    return nodes;
  }

  /** The pods of the last {@link #place} that all nodes together have room for. */
  long room() {
    return levels.get(0).stream().mapToLong(domain -> domain.room).sum();
  }

  /** The same for the roomiest domain of a level. */
  long mostRoom(String level) {
    return levels.get(labels.indexOf(level)).stream()
        .mapToLong(domain -> domain.room)
        .max()
        .orElse(0);
  }

  private List<Domain> split(List<Integer> ranks, int level, List<Node> nodes) {
    Map<String, List<Integer>> byValue = new TreeMap<>(Names::compare);
    for (int rank : ranks) {
      Node node = nodes.get(rank);
      String value =
          level == labels.size() ? node.name() : node.labels().getOrDefault(labels.get(level), "");
      byValue.computeIfAbsent(value, first -> new ArrayList<>()).add(rank);
    }
    List<Domain> made = new ArrayList<>();
    for (List<Integer> its : byValue.values()) {
      Domain domain = new Domain();
      domain.index = levels.get(level).size();
      levels.get(level).add(domain);
      made.add(domain);
      if (level == labels.size()) {
        domain.node = its.get(0);
      } else {
        domain.children.addAll(split(its, level + 1, nodes));
      }
    }
    return made;
  }

  private void count(IntToLongFunction roomOn) {
    for (int level = labels.size(); level >= 0; level--) {
      for (Domain domain : levels.get(level)) {
        domain.room = domain.node < 0 ? 0 : roomOn.applyAsLong(domain.node);
        for (int i = 0; i < domain.children.size(); i++) {
          domain.room += domain.children.get(i).room;
        }
      }
    }
  }

  /** The first of those with the least room that is still enough; null if none has enough. */
  private static @Nullable Domain tightest(List<Domain> domains, long pods) {
    Domain best = null;
    for (Domain domain : domains) {
      if (domain.room >= pods && (best == null || domain.room < best.room)) {
        best = domain;
      }
    }
    return best;
  }

  /**
   * The roomiest until one can take the rest, and then the tightest that can; or the least roomy
   * first.
   */
  private static List<Domain> fewest(List<Domain> domains, long pods, boolean leastFirst) {
    List<Domain> sorted =
        domains.stream()
            .filter(domain -> domain.room > 0)
            .sorted(
                Comparator.<Domain>comparingLong(domain -> leastFirst ? domain.room : -domain.room)
                    .thenComparingInt(domain -> domain.index))
            .toList();
    List<Domain> chosen = new ArrayList<>();
    for (long left = pods; left > 0; left -= chosen.get(chosen.size() - 1).room) {
      List<Domain> rest = sorted.subList(chosen.size(), sorted.size());
      chosen.add(
          leastFirst || rest.get(0).room < left
              ? rest.get(0)
              : Objects.requireNonNull(tightest(rest, left)));
    }
    return chosen;
  }
}
