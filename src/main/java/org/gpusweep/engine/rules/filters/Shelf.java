package org.gpusweep.engine.rules.filters;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeTerm;
import org.gpusweep.model.Requirement;
import org.gpusweep.model.Storage;

/** The unbound volumes of one storage class, by the nodes that they can reach. */
final class Shelf {
  private final List<Node> nodes;
  private final List<Storage.Volume> bySize;
  private final TreeSet<Long> sizes = new TreeSet<>();

  /** For each node, the places in {@link #bySize} of its volumes, in lists of equal affinity. */
  private final List<List<List<Integer>>> reach = new ArrayList<>();

  private final Map<Integer, List<Storage.Volume>> near = new HashMap<>();
  private final Map<Label, List<Integer>> labelled = new HashMap<>();
  private boolean local = true;

  private record Label(String key, String value) {}

  Shelf(List<Storage.Volume> volumes, List<Node> nodes) {
    this.nodes = nodes;
    bySize =
        volumes.stream().sorted(Comparator.comparingLong(Storage.Volume::capacityBytes)).toList();
    for (int node = 0; node < nodes.size(); node++) {
      reach.add(new ArrayList<>());
      note(new Label(NodeTerm.NAME_FIELD, nodes.get(node).name()), node);
      for (Map.Entry<String, String> label : nodes.get(node).labels().entrySet()) {
        note(new Label(label.getKey(), label.getValue()), node);
      }
    }
    Map<List<NodeTerm>, List<Integer>> alike = new HashMap<>();
    for (int i = 0; i < bySize.size(); i++) {
      sizes.add(bySize.get(i).capacityBytes());
      alike.computeIfAbsent(bySize.get(i).nodeAffinity(), terms -> new ArrayList<>()).add(i);
    }
    alike.forEach(
        (terms, places) -> {
          int[] reached = reachedBy(terms);
          local &= reached.length <= 1;
          IntStream.of(reached).forEach(node -> reach.get(node).add(places));
        });
  }

  /** Whether no volume reaches two nodes. */
  boolean isLocal() {
    return local;
  }

  /** The smallest size that is at least this, or the largest number if there is none. */
  long leastSizeFor(long bytes) {
    Long size = sizes.ceiling(bytes);
    return size == null ? Long.MAX_VALUE : size;
  }

  /** Those that reach the node, smallest first. */
  List<Storage.Volume> near(int node) {
    return near.computeIfAbsent(
        node,
        first -> reach.get(node).stream().flatMap(List::stream).sorted().map(bySize::get).toList());
  }

  private void note(Label label, int node) {
    labelled.computeIfAbsent(label, first -> new ArrayList<>()).add(node);
  }

  private int[] reachedBy(List<NodeTerm> terms) {
    return (terms.isEmpty() ? everyNode() : terms.stream().flatMapToInt(this::mayMatch).distinct())
        .filter(node -> NodeTerm.allow(terms, nodes.get(node)))
        .toArray();
  }

  /** The nodes that meet the term's narrowest list of values. */
  private IntStream mayMatch(NodeTerm term) {
    return Stream.of(term.labels(), term.fields())
        .flatMap(selector -> selector.requirements().stream())
        .filter(requirement -> requirement.operator() == Requirement.Operator.IN)
        .map(this::holders)
        .min(Comparator.comparingInt(lists -> lists.stream().mapToInt(List::size).sum()))
        .map(lists -> lists.stream().flatMap(List::stream).mapToInt(Integer::intValue))
        .orElseGet(this::everyNode);
  }

  private List<List<Integer>> holders(Requirement in) {
    return in.values().stream()
        .map(value -> labelled.getOrDefault(new Label(in.key(), value), List.of()))
        .toList();
  }

  private IntStream everyNode() {
    return IntStream.range(0, nodes.size());
  }
}
